"""A hold'em bot made from the generated stubs alone: the proto is all that a bot needs."""

import os
import queue

import grpc

from felt_arena.v1 import referee_pb2, referee_pb2_grpc, table_pb2


def act(turn: table_pb2.Turn) -> table_pb2.Action:
    pair = turn.hole[0] == turn.hole[2]
    if pair and turn.bet.min_raise_to:
        return table_pb2.Action(raise_to=turn.bet.min_raise_to)
    if pair or turn.bet.to_call <= turn.big_blind:
        return table_pb2.Action(check_or_call=table_pb2.CheckOrCall())
    return table_pb2.Action(fold=table_pb2.Fold())


def main() -> None:
    requests: queue.SimpleQueue[referee_pb2.PlayRequest | None] = queue.SimpleQueue()
    hello = referee_pb2.Hello(protocol_version=1, token=os.environ["ARENA_TOKEN"], max_tables=1024)
    requests.put(referee_pb2.PlayRequest(hello=hello))  # The bot speaks first.

    with grpc.insecure_channel(os.environ["ARENA_ADDRESS"], [("grpc.enable_http_proxy", 0)]) as channel:
        referee = referee_pb2_grpc.RefereeStub(channel)  # type: ignore[no-untyped-call]
        for response in referee.Play(iter(requests.get, None)):
            if not response.HasField("batch"):
                continue
            for fault in response.batch.faults:
                print(fault.detail)
            # A batch with no turns is answered too. A slow bot would send its replies in parts.
            replies = [referee_pb2.Reply(turn_id=turn.id, action=act(turn)) for turn in response.batch.turns]
            requests.put(referee_pb2.PlayRequest(replies=referee_pb2.Replies(replies=replies)))


main()
