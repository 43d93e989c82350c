hands: 20
rounds: 1
sandbox: false
bots: [builtin:tight, builtin:random]
