hands: 20
rounds: 1
bots: [builtin:call]
serve: {submissions: true}
