# Kkamkkami with one draw. The players declare high, low or swing.
max_seats: 6
betting: pot-limit
ante: 100
stack: 10000
steps:
  - deal: 5
  - bet
  - draw: 5
  - bet
  - declare
showdown:
  high: high
  low: ace-to-five
