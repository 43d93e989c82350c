# Badeucy: triple draw, split between the best deuce-to-seven low and the best badugi.
# The ace is high in both halves, so the best badugi is 5-4-3-2.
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
  high: deuce-to-seven
  low: badugi-aces-high
