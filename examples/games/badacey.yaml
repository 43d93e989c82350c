# Badacey: triple draw, split between the best ace-to-five low and the best badugi among the same five cards.
# The half under `high` gets the odd chip.
max_seats: 6
betting: fixed-limit
blinds: [50, 100]
steps:
  - deal: 5
  - bet
  - draw: 5
  - bet
  - draw: 5
  - bet
  - draw: 5
  - bet
showdown:
  high: ace-to-five
  low: badugi
