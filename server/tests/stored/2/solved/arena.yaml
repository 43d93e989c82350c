game: leduc
hands: 40
seed: 1
bots: [{name: solved, run: "solver:leduc.strategy"}, builtin:random]
