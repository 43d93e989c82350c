"""Ring games and tournaments. The examples of both SDKs are played, since they must agree."""

import json
import re

import pytest
from harness import SDK, turn, write_bot

from felt_arena import Card, Rank
from felt_arena.v1 import formats_pb2
from felt_arena.v1 import referee_pb2 as pb

CALLER = "def act(self, turn): return turn.check_or_call()\n"
RING = {"format": "ring", "game": {"preset": "holdem", "seats": 6}, "buy_in": [4000, 15_000], "hands": 80}
# Seven players fill two tables, and there are more tournaments than are played at once.
TOURNAMENTS = {
    "format": "tournament",
    "game": {"preset": "holdem", "seats": 4, "stack": 2000},
    "buy_in": 100,
    "prizes": ["50%", "30%", "20%"],
    "levels": [{"blinds": [100, 200], "hands": 3}, {"blinds": [200, 400], "hands": 3}],
    "repeat": 6,
    "tables": 4,
}


def mine(entries):
    return next(entry for entry in entries if entry["name"] == "mine")


def own(hand, field):
    return hand[field][hand["players"].index("mine")]


def players_left(hands):
    """By tournament and round. Nobody enters late, so they are those who are dealt a hand then or later."""
    last_rounds = {}
    for hand in hands:
        last_rounds.setdefault(hand["_match"], {}).update(dict.fromkeys(hand["players"], hand["_round"]))
    return lambda hand: sum(last >= hand["_round"] for last in last_rounds[hand["_match"]].values())


def test_the_ring_example_tops_up_sits_out_comes_back_and_leaves(arena):
    report = arena.room(SDK / "examples/ring.py", 5, RING)
    hands = {hand["hand"]: hand for hand in arena.hands() if "mine" in hand["players"]}
    back = min(number for number in hands if number > 30)
    assert list(hands) == [*range(1, 31), *range(back, 71)]
    assert 41 <= back <= 43
    assert own(hands[back], "antes") == 100

    stack = bought = 0
    for hand in hands.values():
        assert own(hand, "starting_stacks") == max(stack, 15_000)
        bought += own(hand, "starting_stacks") - stack
        stack = own(hand, "finishing_stacks")
    account = mine(report["standings"])
    assert (account["bought_in"], account["cashed_out"], account["on_table"]) == (bought, stack, 0)
    assert account["buy_ins"] > 10


def test_the_bubble_example_tightens_up_and_replays_as_recorded(arena):
    example = SDK / "examples/bubble.py"
    arena.room(example, 6, TOURNAMENTS | {"repeat": 150, "tables": 150})
    hands = arena.hands()
    left = players_left(hands)
    middling = {True: [], False: []}
    for hand in (hand for hand in hands if "mine" in hand["players"]):
        seat = hand["players"].index("mine")
        cards = hand["actions"][seat].split()[-1]
        low, high = sorted(Card(card).rank for card in (cards[:2], cards[2:]))
        verbs = [action.split()[1] for action in hand["actions"] if action.startswith(f"p{seat + 1} ")]
        if low < Rank.QUEEN and (low >= Rank.NINE or low == high):
            middling[left(hand) == 4].append((hand, verbs))
    for on_bubble, never, often in [(True, "cbr", "f"), (False, "f", "cbr")]:
        assert not any(never in verbs for _, verbs in middling[on_bubble])
        telling = [hand for hand, verbs in middling[on_bubble] if often in verbs]
        assert len(telling) >= 5
        for hand in telling[0], telling[-1]:
            where = ["--match", hand["_match"], "--hand", hand["hand"]]
            replay = arena.run("replay", arena.out, *where, "--bot", arena.command(example), "--as", "mine")
            assert re.search(r"differs from the record in 0 of [1-9]", replay.stdout), replay


@pytest.mark.parametrize(("name", "others", "settings"), [("ring", 5, RING), ("bubble", 6, TOURNAMENTS)])
def test_an_example_plays_the_same_twice_and_in_rust(arena, name, others, settings):
    bots = [SDK / f"examples/{name}.py"] * 2 + [arena.rust_example(name)]
    assert len({arena.room(bot, others, settings)["digest"] for bot in bots}) == 1


@pytest.mark.parametrize("settings", [RING, TOURNAMENTS], ids=["ring", "tournament"])
def test_a_bot_that_knows_no_formats_plays_them(arena, settings):
    assert mine(arena.room(SDK / "examples/stubs_only.py", 7, settings)["standings"])
    assert any("mine" in hand["players"] for hand in arena.hands())


WITNESS = """
    max_tables = 4
    def say(self, *news): print(__import__("json").dumps(news))
    def on_match_start(self, start): assert (start.format, start.buy_in) == (Format.TOURNAMENT, None)
    def act(self, turn):
        field = turn.tournament
        assert turn.memory.setdefault("hand", (field.number, turn.hand)) == (field.number, turn.hand)
        assert field.stakes.big_blind == turn.big_blind < field.next_stakes.big_blind
        assert field.level_hands_left and field.level_time_left is None and not field.registration_open
        stacks = [field.stacks[seat.player] for seat in turn.seats]
        self.say("turn", field.number, turn.hand, field.entrants, field.players_left, field.prizes, stacks)
        return turn.check_or_call() if turn.rng.random() < 0.3 else turn.fold()
    def on_result(self, result):
        assert result.memory in ({}, {"hand": (result.tournament, result.hand)})
        self.say("result", result.tournament, result.hand)
    async def on_table_move(self, move): self.say("move", move.tournament, move.table)
    def on_finish(self, finish): self.say("finish", finish.tournament, finish.place, finish.prize)
"""


def test_what_a_bot_is_told_agrees_with_the_report_and_the_record(arena, tmp_path):
    tournaments = arena.room(write_bot(tmp_path, WITNESS), 6, TOURNAMENTS)["tournaments"]
    hands = {(hand["_match"], hand["hand"]): hand for hand in arena.hands()}
    left = players_left(hands.values())
    tables, finishes, results = {}, [], set()
    for kind, number, *news in map(json.loads, arena.logs().splitlines()):
        if kind == "move":
            (tables[number],) = news
        elif kind == "finish":
            finishes.append([number, *news])
        elif kind == "result":
            results.add((number, *news))
        else:
            hand, tournament = hands[number, news[0]], tournaments[number - 1]
            assert news[1:3] + news[4:] == [7, left(hand), hand["starting_stacks"]]
            assert news[3] == [350, 210, 140] and sum(news[3]) == tournament["pool"]
            assert tables[number] == hand["table"]
    places = [(tournament["match"], mine(tournament["places"])) for tournament in tournaments]
    assert sorted(finishes) == [[number, place["place"], place["prize"]] for number, place in places]
    assert results == {key for key, hand in hands.items() if "mine" in hand["players"]}
    assert {place["prize"] for _, place in places} > {0}


def test_a_wrong_request_is_a_fault_and_changes_no_chips(arena, tmp_path):
    body = CALLER + "def between_hands(self, seat):\n    if not seat.hands: seat.add_chips(3999)"
    arena.room(write_bot(tmp_path, body), 1, RING | {"hands": 2}, faults=1)
    assert "fault: buy_in_out_of_range" in arena.logs()
    assert own(arena.hands()[0], "starting_stacks") == 10_000


STATUS = formats_pb2.Notice(
    ring_status=formats_pb2.RingStatus(state="RING_STATE_WAITING_LIST", stack=7, bought_in=8, hands=9)
)


@pytest.mark.parametrize("prefix", ["", "async "], ids=["plain", "async"])
def test_requests_ride_on_the_answer_to_their_batch(referee, prefix):
    hello = referee.seat(f"""
        def act(self, turn): time.sleep(0.03); return turn.check_or_call()
        {prefix}def between_hands(self, seat):
            print(seat.state, seat.table, seat.stack, seat.bought_in, seat.hands)
            seat.add_chips(7), seat.sit_out(), seat.pay_fee(False), seat.come_back(), seat.leave()
            time.sleep(0.03)
    """)
    assert (hello.max_tables, hello.skip_results) == (1024, False)
    kinds = {"add_chips": 7, "sit_out": {}, "pay_fee": False, "come_back": {}, "leave": {}}
    asked = [formats_pb2.Request(**{kind: value}) for kind, value in kinds.items()]
    for turns in [], [turn(1)]:
        referee.send(batch=pb.Batch(turns=turns, notices=[STATUS, formats_pb2.Notice(), STATUS]))
        answer = referee.next_replies()
        assert (len(answer.replies), list(answer.requests)) == (len(turns), asked * 2)
    referee.send(match_end=pb.MatchEnd(notices=[STATUS]))
    referee.start_match()
    referee.send(batch=pb.Batch())
    assert referee.next_replies() == pb.Replies()
    assert referee.end() == (0, "waiting_list None 7 8 9\n" * 5, "")


def test_a_kept_seat_refuses_requests(referee):
    referee.seat("def between_hands(self, seat): self.seat = seat\ndef act(self, turn): self.seat.leave()")
    referee.send(batch=pb.Batch(turns=[turn(1, tournament={"number": 3})], notices=[STATUS]))
    status, _, errors = referee.outcome()
    assert status == 1
    assert "only in the call of between_hands()" in errors and "hand 1 of tournament 3" in errors
