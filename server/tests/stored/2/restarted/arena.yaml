hands: 40
seed: 1
on_crash: restart
bots: [{name: crasher, run: unruly --sin crash --after 30}, builtin:solver]
