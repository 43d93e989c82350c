# No-limit Texas hold'em.
betting: no-limit
blinds: [50, 100]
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
