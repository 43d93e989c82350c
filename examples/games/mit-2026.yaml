# The game of MIT Pokerbots 2026. After a flop of two, each player in turn moves a hole card to the board.
max_seats: 2
betting: no-limit
blinds: [1, 2]
stack: 400
steps:
  - deal: 3
  - bet
  - deal: {board: 2}
  - discard: {cards: 1, to: board}
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown: high
