# Kkamkkami with two draws. The players declare high, low or swing.
max_seats: 6
betting: half-pot
ante: 100
stack: 10000
steps:
  - deal: 5
  - bet
  - draw: 3
  - bet
  - draw: 3
  - bet
  - declare
showdown:
  high: high
  low: ace-to-five
