# Badugi, in which the lowest cards of different ranks and suits win.
max_seats: 8
betting: fixed-limit
cap: 4
blinds: [50, 100]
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
showdown: badugi
