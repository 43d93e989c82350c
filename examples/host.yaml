# A club's ladder, with a cash game every hour and a tournament every evening: arena serve examples/host.yaml
hands: 10,000
bots:
  - builtin:tight
  - builtin:loose
  - builtin:random
serve:
  listen: 7777
  events:
    - name: cash
      format: ring
      hands: 5,000
      every: 1h
    - name: nightly
      format: tournament
      start: "2027-01-04T19:00:00Z"
      every: 1d
      registration: 5m
      level_time: 2m
