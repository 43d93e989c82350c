# The hold'em of MIT Pokerbots, without a yearly twist.
betting: no-limit
blinds: [1, 2]
stack: 400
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
