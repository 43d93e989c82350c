import json
import pickle

import numpy as np
import pytest
from felt_arena_sim import Hand, gymnasium, pettingzoo
from games import PRESETS, short_name
from gymnasium.utils.env_checker import check_env
from harness import EVERY_TURN
from pettingzoo.test import api_test, seed_test

# PettingZoo's test warns of a dict, in any environment but its own, though its masks need one.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("game", [*PRESETS, EVERY_TURN], ids=short_name)
def test_the_libraries_own_tests_pass(game):
    api_test(pettingzoo.env(game), num_cycles=100)
    seed_test(lambda: pettingzoo.env(game), num_cycles=50)
    check_env(gymnasium.env(game))


def test_every_agent_is_paid_what_the_hand_pays_its_seat():
    env, hand, paid = pettingzoo.env("holdem", seats=3), Hand("holdem", seats=3, seed=4, deal=2), {}
    env.reset(seed=4)
    env.reset()
    env.step(0)
    hand.apply(0)
    env = pickle.loads(pickle.dumps(env))
    with pytest.raises(ValueError, match="the legal actions are"):
        env.step(7)
    for agent in env.agent_iter():
        observation, paid[agent], is_over, _, _ = env.last()
        if not is_over:
            assert np.array_equal(observation["observation"], hand.observation())
            hand.apply(1)
        env.step(None if is_over else 1)
    assert [paid[agent] for agent in env.possible_agents] == hand.payoffs()


def test_episodes_are_the_hands_of_a_match(arena):
    env, chips = gymnasium.env("holdem", "call"), 0
    for episode in range(50):
        env.reset(seed=None if episode else 9)
        is_over = False
        while not is_over:
            _, reward, is_over, _, _ = env.step(1)
            chips += reward
    done = arena.run(
        "match", "builtin:call", "builtin:call", "--seed=9", "--hands=50", "--no-duplicate", "--json"
    )
    assert chips == json.loads(done.stdout)["bots"][0]["chips"] != 0


def test_a_masked_action_is_reported_or_refused():
    lenient, strict = gymnasium.env("kuhn", "call"), gymnasium.env("kuhn", "call", strict=True)
    assert lenient.reset(seed=1)[1]["action_mask"].tolist() == [0, 1, 1]
    assert lenient.step(0)[4]["illegal"]
    strict.reset(seed=1)
    with pytest.raises(ValueError, match="not legal"):
        strict.step(0)
