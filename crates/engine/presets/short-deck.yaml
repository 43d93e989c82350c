# Short-deck hold'em. A flush beats a full house, and A-6-7-8-9 is the lowest straight.
deck: {ranks: 6789TJQKA}
betting: no-limit
ante: 100
button_blind: 100
stack: 10000
steps:
  - deal: 2
  - bet
  - deal: {board: 3}
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown:
  ranking: high
  order: [straight-flush, four-of-a-kind, flush, full-house, straight, three-of-a-kind, two-pair, pair, high-card]
