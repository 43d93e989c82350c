# Pineapple: hold'em with three hole cards, one of which is thrown before the flop.
# For crazy pineapple, move the discard behind the betting on the flop.
betting: no-limit
blinds: [50, 100]
steps:
  - deal: 3
  - bet
  - discard: 1
  - deal: {board: 3}
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown: high
