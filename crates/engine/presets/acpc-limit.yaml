# The fixed-limit hold'em of the Annual Computer Poker Competition.
betting: fixed-limit
cap: 4
blinds: [5, 10]
stack: 10000
steps:
  - deal: 2
  - bet
  - deal: {board: 3}
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown: high
