format: ring
game: {preset: kkamkkami-2, seats: 3}
hands: 30
seed: 1
bots: [{run: builtin:random, copies: 4}, {name: crasher, run: unruly --sin crash --after 9}]
