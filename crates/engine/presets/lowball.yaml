# Ace-to-five lowball, with one draw.
max_seats: 6
betting: fixed-limit
cap: 4
blinds: [50, 100]
stack: 10000
steps:
  - deal: 5
  - bet
  - draw: 5
  - bet
showdown: ace-to-five
