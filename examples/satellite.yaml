# A freeroll that feeds a main event: arena run examples/satellite.yaml
format: tournament
seed: 42

events:
  - name: freeroll
    buy_in: 0
    structure: turbo
    bots: [hopeful, gambler]
    tickets: {to: main, count: 3}

  - name: main
    buy_in: 1000
    stack: 20000
    bots: [regular, latecomer]    # the three ticket winners join these
    prizes: [50%, 30%, 20%]
    antes: big-blind
    antes_from_level: 3
    levels:
      - [50, 100]
      - [100, 200]
      - {blinds: [200, 400], hands: 30}

bots:
  - name: hopeful
    run: builtin:loose
    copies: 8
  - name: gambler
    run: builtin:random
    copies: 4
  - name: regular
    run: builtin:tight
    copies: 8
  - name: latecomer
    run: builtin:loose
    late_entry: 2
