"""The SDK under the real referee."""

import re
import sysconfig

import pytest
from harness import write_bot

MIXED = """
    def act(self, turn):
        if turn.rng.random() < 0.3:
            return turn.raise_clamped(turn.min_raise_to + turn.rng.randrange(500))
        return turn.rng.choice([turn.fold(), turn.check_or_call(), turn.check_or_call()])

    def draw(self, turn):
        return set(turn.rng.sample(turn.hole, turn.rng.below(turn.max_discards + 1)))

    def declare(self, turn):
        return turn.rng.choice(list(Declaration))
"""


@pytest.mark.parametrize("game", ["holdem", "kkamkkami-2"])
def test_a_bot_on_turn_rng_plays_alike_at_any_tables_and_ties_itself(arena, tmp_path, game):
    bot = write_bot(tmp_path, MIXED)
    one, many = (arena.clean_match(bot, bot, game=game, hands=120, tables=tables) for tables in (1, 1024))
    assert one["digest"] == many["digest"]
    assert [bot["chips"] for bot in many["bots"]] == [0, 0]
    assert arena.clean_match(bot, bot, game=game, hands=120, seed=43)["digest"] != many["digest"]


@pytest.mark.parametrize("game", ["holdem", "kkamkkami-2", "badugi"])
def test_the_same_strategy_gives_the_same_digest_as_in_rust(arena, tmp_path, game):
    builtin_random = """
        def act(self, turn):
            choice = turn.rng.below(3)
            if choice == 1 and turn.can_raise:
                return turn.raise_to(turn.rng.randint(turn.min_raise_to, turn.max_raise_to))
            return turn.check_or_call() if choice else turn.fold()

        def draw(self, turn):
            count = turn.rng.below(turn.max_discards + 1)
            return [turn.hole.pop(turn.rng.below(len(turn.hole))) for _ in range(count)]

        def declare(self, turn):
            return turn.rng.choice(list(Declaration))
    """
    python = arena.clean_match(write_bot(tmp_path, builtin_random), "builtin:call", game=game)
    assert python["digest"] == arena.clean_match("builtin:random", "builtin:call", game=game)["digest"]


def test_plain_batch_and_async_bots_play_alike(arena, tmp_path):
    batch = MIXED + "\n    def act_batch(self, turns): return [self.act(turn) for turn in turns]"
    concurrent = MIXED.replace("def ", "async def ") + "\n    max_in_flight = 8"
    both = MIXED + "\n    async def act_batch(self, turns): return [self.act(turn) for turn in turns]"
    bots = [write_bot(tmp_path, body) for body in (MIXED, batch, concurrent, both)]
    assert len({arena.clean_match(bot, "builtin:random", game="badugi-hilo")["digest"] for bot in bots}) == 1


@pytest.mark.parametrize("tables", [None, 16])
def test_turns_memory_and_results_agree(arena, tmp_path, tables):
    bot = f"""
        max_tables = {tables}

        def on_match_start(self, start):
            assert (start.tables, start.rules.betting, start.rules.seats) == ({tables or 1}, "no-limit", 3)
            self.player, self.payoffs = start.player, []

        def act(self, turn):
            assert turn.pot + sum(seat.stack for seat in turn.seats) == 3 * turn.rules.stack
            assert turn.to_call == min(turn.stack, max(seat.bet for seat in turn.seats) - turn.bet)
            assert (turn.seats[turn.seat].player, turn.seats[turn.seat].state) == (self.player, "active")
            assert (turn.position == "BTN") == (turn.seat == turn.button)
            assert len(turn.board) == [0, 3, 4, 5][turn.round]
            turn.memory.setdefault("turns", []).append(turn)
            return turn.check_or_call()

        def on_result(self, result):
            acts = [event for event in result.history if event.seat == result.seat and event.kind != "blind"]
            turns = result.memory.get("turns", [])
            assert [(turn.hand, turn.hole) for turn in turns] == [(result.hand, result.hole)] * len(acts)
            assert sum(seat.payoff for seat in result.seats) == 0
            self.payoffs.append(result.payoff)

        def on_match_end(self, end):
            assert (len(self.payoffs), sum(self.payoffs)) == (end.hands, end.chips[self.player])
            print("won", sum(self.payoffs))
    """
    report = arena.clean_match(write_bot(tmp_path, bot), "builtin:random", "builtin:fold", hands=300)
    won = [int(chips) for chips in re.findall(r"^won (-?\d+)$", arena.logs(), re.MULTILINE)]
    assert len(won) == 3
    assert [sum(won)] == [bot["chips"] for bot in report["bots"] if bot["name"] == "bot"]


def test_an_exception_is_logged_with_its_hand(arena, tmp_path):
    bot = """
        def act(self, turn):
            if turn.hand == 7 and turn.board:
                print("holding", "".join(turn.hole), "on", "".join(turn.board), "in", turn.position)
                turn.hole.clear()
                return 1 / 0
            return turn.check_or_call()
    """
    report = arena.match(write_bot(tmp_path, bot), "builtin:call")
    log = arena.logs()
    hole, board, position = re.search(r"holding (\w+) on (\w+) in (\w+)", log).groups()
    assert "return 1 / 0" in log and "ZeroDivisionError" in log
    assert f"hand 7, {position}" in log
    assert re.search(
        rf"hole: +{hole}\n +board: +{board}\n +history: BTN blind 50, BB blind 100, BTN call 50", log
    )
    assert {bot["name"]: bot["faults"] > 0 for bot in report["bots"]} == {"bot": True, "call": False}


def test_a_hang_is_blamed_on_the_hand_that_hung(arena, tmp_path):
    bot = """
        def act(self, turn):
            if turn.hand == 77 and turn.round == 3:
                time.sleep(5)
            return turn.check_or_call()
    """
    arena.match(write_bot(tmp_path, bot), "builtin:call", decision_time="3s", time_bank="0s")
    assert re.findall(r"timeout in hand (\d+)", arena.logs())[:1] == ["77"]


def test_an_illegal_raise_is_a_fault_and_only_the_first_faults_are_printed(arena, tmp_path):
    bot = write_bot(tmp_path, "def act(self, turn): return turn.raise_to(turn.min_raise_to - 1)")
    report = arena.match(bot, "builtin:call")
    assert max(bot["faults"] for bot in report["bots"]) >= 400
    assert arena.logs().count("fault: raise_too_small in hand") == 2 * 20


def test_a_bot_may_print_a_lot(arena, tmp_path):
    bot = "def act(self, turn): print(turn, 'x' * 5000); return turn.check_or_call()"
    arena.clean_match(write_bot(tmp_path, bot), "builtin:call")


def test_a_bot_is_refused_a_game_that_it_does_not_play(arena, tmp_path):
    bot = write_bot(tmp_path, "games = ['draw', 'badugi']\ndef act(self, turn): return turn.check_or_call()")
    arena.clean_match(bot, "builtin:call", game="badugi")
    refused = arena.run("match", arena.command(bot), "builtin:call", "--game", "holdem")
    assert refused.returncode == 1
    assert "holdem" in refused.stderr


def test_pythons_own_library_is_not_searched_for_a_bots_sources(arena):
    script = write_bot(
        arena.folder, f"library = {sysconfig.get_path('stdlib')!r}\nact = lambda _, turn: turn.fold()"
    )
    done = arena.run("match", arena.command(script), "builtin:call", "--hands", 2)
    assert done.returncode == 0 and "not all are watched" not in done.stderr
