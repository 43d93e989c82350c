"""What goes over the stream, and how a bot's process ends."""

import grpc
import pytest
from harness import SDK, turn

from felt_arena.v1 import referee_pb2 as pb
from felt_arena.v1 import table_pb2

CALLER = "def act(self, turn): return turn.check_or_call()\n"
DRAW = {"draw": table_pb2.LegalDraw(max_cards=2)}
DECLARE = {"declare": table_pb2.LegalDeclare()}
both_kinds = pytest.mark.parametrize("prefix", ["", "async "], ids=["plain", "async"])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (CALLER, (["*", "described"], 1024, 1, True)),
        (CALLER + "games = 'holdem'\ndef on_result(self, result): pass", (["holdem"], 1, 1, False)),
        (
            CALLER + "def __init__(self): self.on_result, self.max_tables = print, 9",
            (["*", "described"], 9, 1, False),
        ),
        ("max_batch = 32\ndef act_batch(self, turns): pass", (["*", "described"], 1024, 32, True)),
        ("max_in_flight = 5\nasync " + CALLER, (["*", "described"], 1024, 5, True)),
    ],
)
def test_the_hello_follows_from_the_class(referee, body, expected):
    hello = referee.seat(body)
    assert (hello.protocol_version, hello.token) == (1, "secret")
    assert (hello.games, hello.max_tables, hello.max_batch, hello.skip_results) == expected
    assert referee.end() == (0, "", "")


def test_replies_echo_ids_of_every_size(referee):
    ids = sorted({2**bits + step for bits in range(1, 64) for step in (-1, 0, 1)} | {2**64 - 1})
    referee.seat("def act(self, turn): return turn.raise_to(turn.hand % 2**62)")
    assert referee.ask(*map(turn, ids)) == {id: table_pb2.Action(raise_to=id % 2**62) for id in ids}


@pytest.mark.parametrize("bot", [CALLER, SDK / "examples/stubs_only.py"], ids=["sdk", "stubs"])
def test_a_batch_without_turns_gets_one_empty_answer(referee, bot):
    referee.seat(bot)
    assert referee.ask() == {}
    assert list(referee.ask(turn(1))) == [1]


def test_what_a_later_referee_adds_is_ignored(referee):
    referee.seat("def act(self, turn): print(turn.history[0].kind, turn.seats[0].state); return turn.fold()")
    referee.send()
    novel = turn(2)
    novel.ClearField("bet")
    known = turn(1, history=[table_pb2.Event(kind=99)], seats=[table_pb2.Seat(state=99)])
    actions = referee.ask(known, novel, faults=[pb.Fault(code=99, detail="odd")])
    assert [action.WhichOneof("kind") for action in actions.values()] == ["fold", None]
    assert referee.end() == (0, "unknown unknown\n", "fault: unknown: odd\n")


def test_memory_lasts_one_hand_and_stays_with_a_kept_turn(referee):
    referee.seat("""
        kept = []
        def act(self, turn):
            self.kept.append(turn)
            if not turn.round:
                turn.memory["turns"] = turn.memory.get("turns", 0) + 1
            return turn.check_or_call()
        def on_match_end(self, end):
            print([turn.memory["turns"] for turn in self.kept])
    """)
    for number, hand, round in [(1, 1, 0), (2, 1, 0), (3, 1, 1), (4, 2, 0)]:
        referee.ask(turn(number, hand=hand, table=0, round=round))
    referee.send(match_end=pb.MatchEnd())
    referee.start_match()
    referee.ask(turn(5, hand=2, table=0))
    referee.send(match_end=pb.MatchEnd())
    assert referee.end() == (0, "[2, 2, 2, 1]\n[2, 2, 2, 1, 1]\n", "")


def test_memory_is_fresh_when_a_new_tournament_counts_from_one_again(referee):
    referee.seat("""
        def act(self, turn):
            turn.memory["turns"] = turn.memory.get("turns", 0) + 1
            print(turn.memory["turns"], end="")
            return turn.check_or_call()
    """)
    for number, (tournament, hand) in enumerate([(2, 9), (3, 1), (3, 1), (1, 1), (1, 1)], 1):
        referee.ask(turn(number, hand=hand, table=0, tournament={"number": tournament}))
    assert referee.end() == (0, "11212", "")


@both_kinds
@pytest.mark.parametrize("hang", ["sys.stdin.read()", "while True: pass"], ids=["blocked", "spinning"])
def test_answers_go_out_while_the_bot_hangs(referee, prefix, hang):
    referee.seat(f"""
        {prefix}def act(self, turn):
            if turn.hand == 3:
                {hang}
            return turn.fold()
    """)
    assert list(referee.ask(*map(turn, [1, 2, 3, 4]), expect=2)) == [1, 2]


@both_kinds
@pytest.mark.parametrize(
    ("failure", "status", "message"),
    [
        ("raise KeyError('oops')", 1, "KeyError: 'oops'"),
        ("raise asyncio.CancelledError", 1, "CancelledError"),
        ("return None", 1, "answered a betting turn with None"),
        ("return turn.fold", 1, "return turn.check_or_call()"),
        ("return turn.raise_to(250.5)", 1, "whole chips"),
        ("sys.exit(7)", 7, "The bot exited"),
    ],
)
def test_a_failing_bot_sends_its_answers_and_names_the_hand(referee, prefix, failure, status, message):
    referee.seat(f"""
        {prefix}def act(self, turn):
            if turn.hand == 3:
                {failure}
            return turn.fold()
    """)
    assert list(referee.ask(*map(turn, [1, 2, 3, 4]), expect=2)) == [1, 2]
    assert list(referee.requests) == []
    actual, _, errors = referee.end(grpc.StatusCode.ABORTED)
    assert actual == status
    assert message in errors
    assert errors.endswith(
        "hand 3, BTN (seat 1 of 2)\n  hole:    AsKd\n  board:   -\n  history: BTN blind 50\n"
    )


@pytest.mark.parametrize(
    ("body", "legal", "message"),
    [
        (CALLER + "def draw(self, turn): pass", DRAW, "[] to stand pat"),
        (CALLER + "def draw(self, turn): return [0, 1]", DRAW, "draw() returned [0, 1]"),
        (CALLER + "def declare(self, turn): return 'both'", DECLARE, "declare() returned 'both'"),
        ("def act_batch(self, turns): pass", {}, "act_batch() returned None"),
        ("def act_batch(self, turns): return [turns.pop().fold()]", {}, "1 actions for 2 turns"),
    ],
)
def test_a_wrong_answer_is_explained(referee, body, legal, message):
    referee.seat(body)
    referee.send(batch=pb.Batch(turns=[turn(1, **legal), turn(2, **legal)]))
    status, _, errors = referee.end()
    assert status == 1
    assert message in errors and "hand 1, BTN" in errors


def test_discards_and_declarations_may_be_text(referee):
    referee.seat(
        CALLER + "def declare(self, turn): return 'low'\n"
        "def draw(self, turn): return ['AsKd', 'As Kd', ['As', 'Kd'], iter(turn.hole), ''][turn.hand - 1]"
    )
    actions = referee.ask(*(turn(number, **DRAW) for number in range(1, 6)), turn(6, **DECLARE))
    discards = [table_pb2.Action(discard=cards) for cards in ["AsKd"] * 4 + [""]]
    assert list(actions.values()) == [*discards, table_pb2.Action(declare=table_pb2.DECLARATION_LOW)]


def test_batches_are_as_large_as_was_granted(referee):
    referee.seat("def act_batch(self, turns): print(len(turns)); return [turn.fold() for turn in turns]")
    referee.ask(*map(turn, range(1, 11)))
    assert referee.end() == (0, "4\n4\n2\n", "")


def test_an_async_bot_has_one_loop_and_its_number_of_turns_in_flight(referee):
    referee.seat("""
        max_in_flight = 3
        flying = most = 0
        async def on_match_start(self, start):
            self.loop = asyncio.get_running_loop()
            self.background = asyncio.create_task(asyncio.Event().wait())
        async def act(self, turn):
            assert asyncio.get_running_loop() is self.loop and not self.background.done()
            self.flying += 1
            self.most = max(self.most, self.flying)
            await asyncio.sleep(0.001)
            self.flying -= 1
            return turn.fold()
        def on_match_end(self, end):
            print(self.most)
    """)
    referee.ask(*map(turn, range(1, 11)))
    referee.ask(turn(11))
    referee.send(match_end=pb.MatchEnd())
    assert referee.end() == (0, "3\n", "")


def test_pdb_stops_in_the_bot(referee):
    referee.seat(
        "def act(self, turn):\n    breakpoint()\n    return turn.fold()", PYTHONBREAKPOINT="pdb.set_trace"
    )
    referee.process.stdin.write("p turn.hole\ncontinue\n")
    referee.process.stdin.flush()
    referee.ask(turn(1))
    assert "[As, Kd]" in referee.end()[1]


def test_a_proxy_does_not_divert_loopback(referee):
    # The test's own server is no proxy, so a bot that took it for one would never be seated.
    proxies = dict.fromkeys(["grpc_proxy", "https_proxy", "http_proxy"], f"http://{referee.address}")
    referee.seat(CALLER, **proxies, no_proxy="", no_grpc_proxy="")
    assert referee.end() == (0, "", "")


@pytest.mark.parametrize("variable", ["ARENA_ADDRESS", "ARENA_TOKEN"])
def test_a_bot_run_by_hand_is_told_how_to_play(referee, variable):
    referee.launch(CALLER, **{variable: ""})
    status, _, errors = referee.outcome()
    assert status == 1
    assert f"{variable} is not set" in errors and "arena match" in errors


def test_a_refusal_is_passed_on(referee):
    referee.launch(CALLER)
    outcome = referee.end(grpc.StatusCode.UNAUTHENTICATED, "the token is unknown")
    assert outcome == (1, "", "error: the referee refused the bot: the token is unknown\n")


@both_kinds
def test_a_lost_referee_is_an_error(referee, prefix):
    referee.seat(prefix + CALLER)
    referee.ask(turn(1))
    referee.server.stop(None)
    status, _, errors = referee.outcome()
    assert status == 1
    assert f"error: lost the referee at {referee.address}" in errors and "Traceback" not in errors


@pytest.mark.parametrize(
    "act",
    [
        "def act(self, turn): return self.noted(turn, turn.fold())",
        "async def act(self, turn): return self.noted(turn, turn.fold())",
        "def act_batch(self, turns): return [self.noted(turn, turn.fold()) for turn in turns]",
    ],
    ids=["plain", "async", "batch"],
)
def test_a_note_goes_with_its_own_reply_in_any_kind_of_turn(referee, act):
    referee.seat(f"""
        {act}
        def draw(self, turn): return self.noted(turn, [])
        def declare(self, turn): return self.noted(turn, "low")
        def noted(self, turn, answer):
            if turn.hand != 2:
                turn.note("replaced")
                turn.note("♠" * 100 if turn.hand == 5 else turn.hand)
            return answer
    """)
    referee.send(batch=pb.Batch(turns=[turn(1), turn(2), turn(3, **DRAW), turn(4, **DECLARE), turn(5)]))
    notes = {}
    while len(notes) < 5:
        notes.update((reply.turn_id, reply.note) for reply in referee.next_replies().replies)
    assert notes == {1: "1", 2: "", 3: "3", 4: "4", 5: "♠" * 66}


@pytest.mark.parametrize(("body", "version"), [(CALLER, "nightly"), (CALLER + "version = '2.1'", "2.1")])
def test_the_bots_own_version_comes_before_the_environments(referee, body, version):
    assert referee.seat(body, ARENA_VERSION="nightly").version == version


def test_long_notes_are_cut_at_the_referees_limit_and_sent_in_messages_that_it_takes(referee):
    referee.seat("def act(self, turn): return turn.note('x' * 70_000) or turn.fold()")
    referee.send(match_start=pb.MatchStart(tables=1024, max_note_bytes=65_536))
    referee.send(batch=pb.Batch(turns=map(turn, range(1, 101))))
    lengths = {}
    while len(lengths) < 100:
        message = referee.next_replies()
        assert message.ByteSize() < 1 << 20
        lengths.update((reply.turn_id, len(reply.note)) for reply in message.replies)
    assert lengths == dict.fromkeys(range(1, 101), 65_536)


def test_a_stream_carries_more_than_any_window_of_http2(referee):
    referee.seat(CALLER)
    for number in range(1, 21):
        assert list(referee.ask(turn(number, discards="2c" * 500_000))) == [number]
