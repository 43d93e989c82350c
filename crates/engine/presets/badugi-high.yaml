# Badugi, played for the highest hand.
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
showdown: badugi-high
