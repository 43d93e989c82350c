# HORSE. The big blind is the small bet of every game.
mix: [holdem-limit, omaha-hilo, razz, stud, stud-hilo]
hands_each: orbit
blinds: [50, 100]
stack: 10000
