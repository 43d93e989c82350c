hands: 20
seed: 42
bots: [{name: mine, run: sh start.sh}, builtin:fold, builtin:call]
