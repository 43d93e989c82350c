# Five-card Omaha hi-lo, or Big O. Each half takes exactly two of the five hole cards.
betting: pot-limit
blinds: [50, 100]
steps:
  - deal: 5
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
