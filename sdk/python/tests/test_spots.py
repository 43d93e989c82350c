"""Decisions from files, and actions as a unit test sees them."""

import pytest
from google.protobuf.json_format import MessageToJson
from harness import turn

from felt_arena import ActionKind, load_spot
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


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("{\n,", "line 2"),
        ("7", "it is not a spot"),
        ("\udcff", "it is not a spot"),
        ("{}", "it has no `turn`"),
        (SPOT.replace("AsKd", "AsK"), "`turn.hole` is 'AsK'"),
        (SPOT.replace('"seat": 1', '"seat": 2'), "`turn.seat` is 2"),
    ],
    ids=range(6),
)
def test_a_wrong_file_is_explained(tmp_path, text, complaint):
    with pytest.raises(ValueError, match=f"spot.json: .*{complaint}"):
        load(tmp_path, text)
