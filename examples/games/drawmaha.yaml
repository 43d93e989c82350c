# Drawmaha: half of the pot goes to the best Omaha hand, and half to the best five cards in the hand.
# A split pot has the keys `high` and `low`, whatever its two rankings are.
max_seats: 6
betting: pot-limit
blinds: [50, 100]
steps:
  - deal: 5
  - bet
  - deal: {board: 3}
  - bet
  - draw: 5
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown:
  high: {ranking: high, hole_cards: 2}
  low: {ranking: high, hole_cards: 5}
