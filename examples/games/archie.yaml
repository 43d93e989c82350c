# Archie: triple draw, split between a high of a pair of nines or better and a low of eight or better.
# Some houses ask only for sixes. If no hand qualifies, those who are still in share the pot.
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
  high: {ranking: high, qualifier: pair of 9}
  low: {ranking: ace-to-five, qualifier: 8}
