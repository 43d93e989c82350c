"""Training and a real match are the same game, with the same arrays."""

import json
from pathlib import Path

import numpy as np
import pytest
from felt_arena_sim import Game, Tables
from games import GAMES, PRESETS, by_checksum, checksum, short_name, up_to_three_seats
from harness import SDK

from felt_arena import PolicyBot, load_spot

HANDS = 120
POLICY_BOT = """
import sys
sys.path += {path!r}
from felt_arena import PolicyBot, run
from games import by_checksum, checksum

def policy(observations, masks):
    with open({diary!r}, "a") as diary:
        print(*map(checksum, observations, masks), file=diary)
    return by_checksum(observations, masks)

run(PolicyBot(policy, {game!r}, seats={seats}))
"""


def play_alone(tables):
    """Plays the first HANDS deals. Returns the checksums of their turns, and the rewards by deal."""
    step, seen, rewards = tables.reset(), [], {}
    while (step.deal <= HANDS).any():
        counted = step.deal <= HANDS
        seen += map(checksum, step.observation[counted], step.mask[counted])
        deals, step = step.deal, tables.step(by_checksum(step.observation, step.mask))
        rewards.update(
            zip(deals[step.done & counted], step.reward[step.done & counted].tolist(), strict=True)
        )
    return seen, rewards


def test_the_list_of_presets_is_complete(arena):
    listed = [line.split()[0] for line in arena.run("games").stdout.splitlines()[1:]]
    assert sorted(listed) == PRESETS


@pytest.mark.parametrize("name", GAMES, ids=short_name)
def test_a_seed_and_a_policy_give_the_hands_and_arrays_of_a_match(arena, name):
    game = up_to_three_seats(name)
    bots = dict(enumerate(["loose", "random"][: game.seats - 1], start=1))
    script, diary = arena.folder / "bot.py", arena.folder / "diary"
    path = [str(Path(__file__).parent), str(SDK / "tests")]
    script.write_text(POLICY_BOT.format(path=path, diary=str(diary), game=name, seats=game.seats))
    players = [arena.command(script), *(f"builtin:{bot}" for bot in bots.values())]
    options = ["--game", name, "--hands", HANDS, "--seed", 7, "--no-duplicate", "--strict", "--out", "match"]
    done = arena.run("match", *players, *options)
    assert done.returncode == 0, done.stdout + done.stderr
    arena.out = "match"
    refereed = arena.hands()

    tables = Tables(game, count=16, seed=7, bots=bots, rotate=True, keep=HANDS)
    seen, rewards = play_alone(tables)
    assert sorted(seen) == sorted(map(int, diary.read_text().split()))
    assert len(rewards) > HANDS / 3
    for deal, reward in rewards.items():
        hand = refereed[deal - 1]
        assert sorted(reward) == sorted(np.subtract(hand["finishing_stacks"], hand["starting_stacks"]))

    arena.out = arena.folder / "saved"
    assert tables.save(arena.out) == HANDS
    assert [hand["actions"] for hand in arena.hands()] == [hand["actions"] for hand in refereed]


def write_policy(arena, policy, arguments='"holdem"'):
    script = arena.folder / "policy.py"
    script.write_text(f"from felt_arena import *\nrun(PolicyBot(lambda seen, mask: {policy}, {arguments}))\n")
    return script


@pytest.mark.parametrize("game", ["holdem", "kkamkkami-1"])
def test_probabilities_are_a_mix_that_the_seed_picks_from(arena, game):
    script = write_policy(arena, "mask / mask.sum(axis=1, keepdims=True)", repr(game))
    first, second = (arena.clean_match(script, "builtin:call", game=game, hands=100) for _ in range(2))
    assert first["digest"] == second["digest"]


@pytest.mark.parametrize(
    ("policy", "game", "complaint"),
    [
        ("mask.argmin(axis=1) + 9", "holdem", "row 0: action 9 is not legal; the legal actions are"),
        ("mask * 0 + 0.2", "holdem", "give it no probability, by using the mask"),
        ("mask * 1.0", "holdem", "sum"),
        ("seen", "holdem", "or probabilities in the shape"),
        ("mask.argmax(axis=1)", "omaha", "the policy is for holdem, and this match of omaha"),
    ],
)
def test_a_wrong_policy_is_told_why(arena, policy, game, complaint):
    script = write_policy(arena, policy)
    done = arena.run("match", arena.command(script), "builtin:call", "--game", game, "--out", "run")
    arena.out = arena.folder / "run"
    assert complaint in arena.logs(), done.stdout


def test_a_policy_can_be_asked_about_a_spot(arena):
    spot = arena.folder / "spot.json"
    spot.write_text(arena.run("spot", "--hole", "AsKd", "--actions", "raise 300").stdout)
    turn = load_spot(spot)
    pot_sized = PolicyBot(lambda seen, mask: [Game().actions.index("1 pot")])
    assert pot_sized.act(turn) == turn.raise_to(900)
    mixed = PolicyBot(lambda seen, mask: [[0.25, 0.75, 0, 0, 0]]).act(turn)
    assert turn.mix([(mixed, 0.5), (pot_sized.act(turn), 0.5)]).probability(turn.fold()) == 0.125


def test_a_policys_single_draw_is_its_only_choice(arena):
    spot = arena.folder / "spot.json"
    spot.write_text(
        arena.run("spot", "--game", "lowball", "--hole", "7s5d4c3h2d", "--actions", "call, check").stdout
    )
    stands_pat = PolicyBot(lambda seen, mask: [Game("lowball").actions.index("cards []")], "lowball")
    answer = stands_pat.draw(load_spot(spot))
    assert answer.choices == [((), 1.0)]
    assert (answer.probability([]), answer.probability(["7s"])) == (1.0, 0.0)


def test_a_policy_bot_whose_own_act_would_never_be_called_is_refused():
    class Mine(PolicyBot):
        def act(self, turn):
            return turn.fold()

    with pytest.raises(TypeError, match="override that in place of act"):
        Mine(by_checksum)


def test_saved_hands_are_an_ordinary_run(arena):
    tables = Tables("stud", count=8, seed=3, bots={1: "tight"}, rotate=True, keep=HANDS)
    play_alone(tables)
    tables.save(arena.folder / "saved")
    assert "tight-1" in arena.run("replay", "saved", "--hand", 5).stdout
    assert arena.run("audit", "saved").returncode == 0
    assert json.loads(arena.run("standings", "saved", "--json").stdout)["standings"]
    with pytest.raises(FileExistsError, match="never overwritten"):
        tables.save(arena.folder / "saved")
