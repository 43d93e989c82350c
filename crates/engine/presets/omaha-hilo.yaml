# Fixed-limit Omaha hi-lo, eight or better. Each half takes exactly two hole cards.
betting: fixed-limit
cap: 4
blinds: [50, 100]
stack: 10000
steps:
  - deal: 4
  - bet
  - deal: {board: 3}
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown:
  high: {ranking: high, hole_cards: 2}
  low: {ranking: ace-to-five, hole_cards: 2, qualifier: 8}
