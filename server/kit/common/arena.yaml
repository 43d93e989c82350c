# yaml-language-server: $schema=arena.schema.json
# `arena run` plays every pair of these bots. With the line above, an editor explains each key.
game: holdem # `arena games` lists the others
hands: 4000 # for each match
seed: 42 # the same cards every time; remove it for new ones

bots:
  - name: mine
{entry}
  - builtin:call
  - builtin:random
  - builtin:tight
  - builtin:solver # a strong opponent; remove it for a game other than heads-up hold'em
