# A ladder: every bot plays a match against every other. Run it with `arena run`.
# Only `bots` is needed. docs/reference/settings.md has every key.

# A name from `arena games`, or a preset with changes:
#   game: {preset: holdem, blinds: [50, 100], stack: 20000, seats: 6}
game: holdem

# For each match. Four times the hands halve the interval.
hands: 10000

# Any text or number. The same seed deals the same cards; without one, a new one is drawn and printed.
seed: 42

# decision_time: 2s    # for each decision; `off` for a debugger
# time_bank: 10s       # a reserve for slow decisions

bots:
  - name: solver
    run: builtin:solver    # a sparring partner from CFR; it plays only heads-up hold'em, Kuhn and Leduc
  - name: tight
    run: builtin:tight     # plays few hands, by their strength and the pot odds
  - name: loose
    run: builtin:loose     # plays many, and bluffs more
  - name: random
    run: builtin:random
  - name: raise
    run: builtin:raise     # raises the minimum whenever it may
  - name: call
    run: builtin:call
  - name: fold
    run: builtin:fold      # checks when that is free

  # Your own bot: any command, started in this file's folder.
  # - name: mine
  #   run: python3 bot.py
