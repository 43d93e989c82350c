hands: 40
seed: 1
bots: [builtin:tight, builtin:random, {name: mixer, run: 'unruly --mix 0.2,0.5,0.25,0.05 --note held-{hole}'}]
