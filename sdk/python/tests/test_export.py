"""pokerkit, an independent reader, replays what `arena export` writes."""

import io

import pytest
from pokerkit import HandHistory

HANDS = 120


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("game", ["holdem", "holdem-limit", "omaha", "badugi", "deuce-to-seven"])
def test_pokerkit_replays_an_export_to_the_same_stacks(arena, game, seats):
    bots = ["builtin:random", "builtin:call", "builtin:random", "builtin:raise"][:seats]
    arena.clean_match(*bots, game=game, hands=HANDS)
    export = arena.run("export", arena.out, "--format", "phh")
    assert export.returncode == 0, export.stderr
    histories = list(HandHistory.load_all(io.BytesIO(export.stdout.encode())))
    assert len(histories) == HANDS
    for history in histories:
        steps = list(history.state_actions)
        state = steps[-1][0]
        assert not state.status
        assert [action for _, action in steps if action] == history.actions
        assert sum(state.stacks) == sum(history.finishing_stacks)
        # pokerkit gives all the odd chips of a shared pot to one player.
        for theirs, ours in zip(state.stacks, history.finishing_stacks, strict=True):
            assert abs(theirs - ours) < seats, history.dumps()
