# The game of CMU's contest of 2026. On the flop, each player in turn shows and throws three of five cards.
# A straight runs through the deck's ranks, so the ace follows the nine, and is also below the deuce.
# In its engine a raise must at least double the round's bet, whereas here the usual minimum holds.
deck: {ranks: 23456789A, suits: dhs}
max_seats: 2
betting: no-limit
blinds: [1, 2]
stack: 100
steps:
  - deal: 5
  - bet
  - deal: {board: 3}
  - discard: {cards: 3, to: view}
  - bet
  - deal: {board: 1}
  - bet
  - deal: {board: 1}
  - bet
showdown: high
