game: pineapple.yaml
hands: 40
seed: 1
bots: [builtin:tight, builtin:random]
