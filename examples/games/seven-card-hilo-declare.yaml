# 세븐오디 하이로우: seven-card hi-lo with declarations. Houses differ on the details, so change it to fit yours.
# Each player gets four cards, throws one unseen and turns one up. The best hand showing opens every round.
betting: half-pot
ante: 100
steps:
  - deal: 4
  - discard: 1
  - turn_up: 1
  - deal: {up: 1}
  - bet: {opener: high-hand}
  - deal: {up: 1}
  - bet: {opener: high-hand}
  - deal: {up: 1}
  - bet: {opener: high-hand}
  - deal: {down: 1}
  - bet: {opener: high-hand}
  - declare
showdown:
  high: high
  low: ace-to-five
