game: horse
hands: 60
seed: 1
bots: [builtin:tight, builtin:random]
