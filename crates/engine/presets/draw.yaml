# No-limit five-card draw.
max_seats: 6
betting: no-limit
blinds: [50, 100]
stack: 10000
steps:
  - deal: 5
  - bet
  - draw: 5
  - bet
showdown: high
