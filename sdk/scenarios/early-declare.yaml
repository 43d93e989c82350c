# A game for the tests, with every kind of turn. Its declarations come before the last round, so histories hold them.
max_seats: 4
betting: fixed-limit
ante: 10
small_bet: 20
big_bet: 50
stack: 400
steps:
  - deal: 7
  - discard: {cards: 1, to: view}
  - turn_up: 2
  - bet: {opener: high-hand}
  - draw: 2
  - discard: 1
  - bet
  - declare
  - bet
showdown:
  high: high
  low: ace-to-five
