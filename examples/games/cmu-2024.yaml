# The game of CMU's contest of 2024. Its ranks 1 to 9 are the deuce to the ten here.
# Its engine pays a pot that is all-in before the river by equity, whereas here the board is dealt.
# It also ranks a 3-straight with a paired middle card below others of the same ranks, whereas here they tie.
deck: {ranks: 23456789T, suits: dhs}
max_seats: 2
betting: no-limit
blinds: [1, 2]
stack: 400
steps:
  - deal: 2
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown:
  ranking: high
  hand_size: 4
  order: [straight-flush, three-of-a-kind, two-pair, flush, straight, 3-straight, pair, high-card]
