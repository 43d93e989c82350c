format: tournament
game: {preset: omaha, seats: 3}
repeat: 2
seed: 1
events: [{name: satellite, bots: [random], tickets: {to: main, count: 1}}, {name: main, bots: [loose, call]}]
bots: [{run: builtin:random, copies: 4}, builtin:loose, builtin:call]
