# Seven-card stud hi-lo, eight or better.
max_seats: 8
betting: fixed-limit
cap: 4
ante: 20
bring_in: 30
small_bet: 100
stack: 10000
steps:
  - deal: {down: 2, up: 1}
  - bet: {opener: low-card, size: small}
  - deal: {up: 1}
  - bet: {opener: high-hand, size: small}
  - deal: {up: 1}
  - bet: {opener: high-hand, size: big}
  - deal: {up: 1}
  - bet: {opener: high-hand, size: big}
  - deal: {down: 1, if_short: share}
  - bet: {opener: high-hand, size: big}
showdown:
  high: high
  low: {ranking: ace-to-five, qualifier: 8}
