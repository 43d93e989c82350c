# Pot-limit Omaha. A hand has exactly two hole cards and three of the board.
betting: pot-limit
blinds: [50, 100]
stack: 10000
steps:
  - deal: 4
  - bet
  - deal: {board: 3}
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown: {ranking: high, hole_cards: 2}
