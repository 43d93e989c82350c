# Badugi with declarations. A golf takes the whole pot.
max_seats: 8
betting: half-pot
ante: 100
stack: 10000
steps:
  - deal: 4
  - bet
  - draw: 4
  - bet
  - draw: 4
  - bet
  - draw: 4
  - bet
  - declare
showdown:
  high: badugi-high
  low: badugi
  scoop: golf
