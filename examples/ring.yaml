# A cash game: arena run examples/ring.yaml
format: ring
game: {preset: holdem, blinds: [50, 100], seats: 6}
buy_in: [4000, 20000]    # the least and the most; the usual buy-in is the game's stack of 10,000
hands: 10000             # at all tables together
seed: 42

# Ten players fill two tables. With `tables: 1`, four of them would wait for a seat.
bots:
  - name: tight
    run: builtin:tight
    copies: 4
  - name: loose
    run: builtin:loose
    copies: 4
  - name: short
    run: builtin:tight
    buy_in: 4000
  - name: call
    run: builtin:call
