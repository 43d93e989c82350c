# Leduc hold'em. A pair with the board wins, and otherwise the higher card.
deck: {ranks: QKA, suits: hs}
betting: fixed-limit
cap: 2
ante: 1
small_bet: 2
stack: 100
steps:
  - deal: 1
  - bet
  - deal: {board: 1}
  - bet
showdown: {ranking: high, hand_size: 2}
