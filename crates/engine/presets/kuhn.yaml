# Kuhn poker. The deck has one more rank than there are players: Q, K and A for two.
deck: {suits: s, spare_ranks: 1}
betting: fixed-limit
cap: 1
ante: 1
stack: 100
steps:
  - deal: 1
  - bet
showdown: {ranking: high, hand_size: 1}
