"""Decisions from files, and actions as a unit test sees them."""

import pytest
from google.protobuf.json_format import MessageToJson
from harness import turn

from felt_arena import ActionKind, Declaration, load_spot
from felt_arena.v1 import referee_pb2 as pb
from felt_arena.v1 import table_pb2

SPOT = MessageToJson(
    pb.Spot(match_start=pb.MatchStart(rules=table_pb2.Rules(game="holdem")), turn=turn(7)),
    preserving_proto_field_name=True,
)


def load(folder, text):
    (folder / "spot.json").write_bytes(text.encode(errors="surrogateescape"))
    return load_spot(folder / "spot.json")


def test_a_spot_is_a_turn(tmp_path):
    spot = load(tmp_path, "\ufeff" + SPOT.replace("AsKd", "as KD").replace("{", '{"later": 1,\r\n', 1))
    assert (spot.hand, spot.hole, spot.to_call, spot.rules.game) == (7, ["As", "Kd"], 50, "holdem")
    spot.note("it has nowhere to go")
    assert spot.memory == {}


def test_actions_are_values(tmp_path):
    spot = load(tmp_path, SPOT)
    assert spot.raise_clamped(1) in {spot.raise_to(200)}
    assert spot.raise_to(201) != spot.raise_to(200)
    actions = [spot.fold(), spot.check_or_call(), spot.raise_to(300), spot.mix([(spot.fold(), 1)])]
    assert [action.kind for action in actions] == list(ActionKind)
    assert [action.amount for action in actions] == [0, 0, 300, 0]


def test_the_probabilities_of_a_mix_can_be_read(tmp_path):
    spot = load(tmp_path, SPOT)
    pairs = [(spot.fold(), 0.25), (spot.raise_to(200), 0.5), (spot.raise_clamped(0), 0.25)]
    mix = spot.mix(pairs)
    assert mix.choices == pairs
    chances = [mix.probability(action) for action in (spot.fold(), spot.raise_to(200), spot.check_or_call())]
    assert chances == [0.25, 0.75, 0]
    assert spot.fold().choices == [(spot.fold(), 1)] and spot.fold().probability(spot.fold()) == 1
    with pytest.raises(TypeError, match="not a mix"):
        mix.probability(mix)


def test_mixes_of_draws_and_declarations_can_be_read(tmp_path):
    draw = load(tmp_path, MessageToJson(pb.Spot(turn=turn(1, draw=table_pb2.LegalDraw(max_cards=2)))))
    mix = draw.mix([(draw.hole, 0.75), ([], 0.25)])
    assert dict(mix.choices) == {("As", "Kd"): 0.75, (): 0.25}
    assert [mix.probability(cards) for cards in ("KdAs", draw.hole, [], ["As"])] == [0.75, 0.75, 0.25, 0]
    declare = load(tmp_path, MessageToJson(pb.Spot(turn=turn(1, declare=table_pb2.LegalDeclare()))))
    mix = declare.mix({Declaration.LOW: 0.4, Declaration.HIGH: 0.6})
    assert mix.choices == [("low", 0.4), ("high", 0.6)] and mix.probability("low") == 0.4


def test_a_spot_may_have_up_cards_and_cards_to_choose(tmp_path):
    cards = {"hole": "AsKdQh", "up_cards": ["2C", "qh"], "shown_discards": ["3c 4c", ""]}
    spot = load(tmp_path, MessageToJson(pb.Spot(turn=turn(1, turn_up={"cards": 1}, **cards))))
    assert (spot.down_cards, spot.up_cards(0), spot.shown_discards(0)) == (["As", "Kd"], ["2c"], ["3c", "4c"])
    assert (spot.cards_to_choose, spot.discard_to, spot.up_cards(2)) == (1, None, [])
    mix = spot.mix({"As": 0.25, "Kd": 0.75})
    assert (repr(mix), mix.probability(["Kd"])) == ("<Action: 0.25 turn up As, 0.75 turn up Kd>", 0.75)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{\n,", "line 2"),
        ("7", "it is not a spot"),
        ("\udcff", "it is not a spot"),
        ("{}", "it has no `turn`"),
        (SPOT.replace("AsKd", "AsK"), "`turn.hole` is 'AsK'"),
        (SPOT.replace('"hole"', '"up_cards": ["A"], "hole"'), "`turn.up_cards` is 'A'"),
        (SPOT.replace('"seat": 1', '"seat": 2'), "`turn.seat` is 2"),
    ],
    ids=range(7),
)
def test_a_wrong_file_is_explained(tmp_path, text, complaint):
    with pytest.raises(ValueError, match=f"spot.json: .*{complaint}"):
        load(tmp_path, text)
