# The no-limit hold'em of the Annual Computer Poker Competition.
betting: no-limit
blinds: [50, 100]
stack: 20000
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
