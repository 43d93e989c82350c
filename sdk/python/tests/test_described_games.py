"""Games with up-cards, discards and turn-ups, and mixed games."""

import pytest
from harness import EVERY_TURN, ROOT, write_bot

CALLER = "def act(self, turn): return turn.check_or_call()\n"
HELPERS = {
    "method": "def discard(self, cards, count): return cards[:count]\n"
    "def draw(self, turn): return self.discard(turn.hole, 1)",
    "attribute": "discard = []\ndef draw(self, turn): return self.discard",
    "property": "discard = property(lambda self: self.thrown)\n"
    "def draw(self, turn):\n    self.thrown = turn.hole[:1]\n    return self.discard",
    "async": "async def discard(self, turn): return turn.hole[:1]\n"
    "def draw(self, turn): return asyncio.run(self.discard(turn))",
}


@pytest.mark.parametrize("helper", HELPERS.values(), ids=HELPERS)
def test_a_bot_for_draw_games_may_use_the_name_discard(arena, tmp_path, helper):
    arena.clean_match(write_bot(tmp_path, CALLER + helper), "builtin:call", game="draw", hands=20)


def test_a_choice_of_cards_may_be_a_bots_only_async_method(arena, tmp_path):
    def digest(prefix):
        body = f"{CALLER}{prefix}def discard(self, turn): return turn.down_cards[-1:]"
        return arena.clean_match(write_bot(tmp_path, body), "builtin:call", game=EVERY_TURN, hands=20)[
            "digest"
        ]

    by_default = arena.clean_match(write_bot(tmp_path, CALLER), "builtin:call", game=EVERY_TURN, hands=20)
    assert digest("async ") == digest("") != by_default["digest"]


def test_a_wrong_choice_is_explained(arena, tmp_path):
    arena.match(
        write_bot(tmp_path, CALLER + "def turn_up(self, turn): pass"), "builtin:call", game=EVERY_TURN
    )
    assert "error: turn_up() returned None; return turn.cards_to_choose of turn.down_cards" in arena.logs()
    assert "UTG discard 1" in arena.logs()


def test_a_bot_in_a_tournament_of_a_mix_judges_from_the_turn_that_it_is_given(arena, tmp_path):
    body = """
        engine = Engine()
        def act(self, turn):
            assert str(self.engine.judge([Situation(turn=turn)])[0].turn) == str(turn)
            print("judged", turn.rules.game)
            return turn.check_or_call()
    """
    settings = {"format": "tournament", "game": {"preset": "horse", "seats": 3}, "level_hands": 4}
    arena.room(write_bot(tmp_path, body), 2, settings)
    for game in ("holdem-limit", "omaha-hilo", "razz", "stud", "stud-hilo"):
        assert f"judged {game}\n" in arena.logs()


@pytest.mark.parametrize(
    "game", ["kuhn", "horse", ROOT / "examples/games/cmu-2026.yaml", EVERY_TURN], ids=range(4)
)
def test_the_starter_plays(arena, game):
    arena.run("new", "starter", "--lang", "python")
    arena.clean_match(arena.folder / "starter/bot.py", "builtin:random", game=game, hands=100)
