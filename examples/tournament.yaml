# A six-player sit-and-go, played many times over: arena run examples/tournament.yaml
format: tournament
game: {preset: holdem, seats: 6, stack: 10000}
buy_in: 100
prizes: [65%, 35%]
structure: turbo         # turbo, regular or deep; or list your own `levels`
repeat: 500              # one tournament is mostly luck
seed: 42

bots:
  - name: tight
    run: builtin:tight
    copies: 2
  - name: loose
    run: builtin:loose
    copies: 2
  - builtin:random
  - builtin:call
