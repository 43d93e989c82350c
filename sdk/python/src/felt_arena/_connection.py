"""The gRPC stream to the referee, and what its end means."""

import contextlib
import os
import sys
from collections.abc import Iterator
from typing import Any

import grpc

from ._outbox import Outbox
from .v1 import referee_pb2

_LOOPBACK = ("localhost:", "127.", "[::1]:", "unix:")
_LAST_REPLIES_S = 1.0
_REFUSALS = (
    grpc.StatusCode.UNAUTHENTICATED,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.INVALID_ARGUMENT,
)


class StreamFailed(Exception):
    """The stream ended with anything but OK."""


def environment(variable: str) -> str:
    if value := os.environ.get(variable, "").strip():
        return value
    script = sys.argv[0] if sys.argv and sys.argv[0].endswith(".py") else "bot.py"
    raise SystemExit(
        f"error: {variable} is not set. The referee starts a bot, and tells it where to connect:\n"
        f'  arena match "python3 {script}" builtin:call\n'
        "To start the bot yourself, as in a debugger, use the address and token that this prints:\n"
        "  arena match remote builtin:call"
    )


@contextlib.contextmanager
def connect(address: str, outbox: Outbox) -> Iterator[Iterator[referee_pb2.PlayResponse]]:
    """The referee's messages. They run out at an OK end of the stream; any other raises StreamFailed."""
    options = [("grpc.enable_retries", 0)]
    if address.lower().startswith(_LOOPBACK):
        options.append(("grpc.enable_http_proxy", 0))
    with grpc.insecure_channel(address, options) as channel:
        # No serializer: the outbox yields bytes.
        play: Any = channel.stream_stream(
            "/arena.v1.Referee/Play", response_deserializer=referee_pb2.PlayResponse.FromString
        )
        call = play(iter(outbox))
        try:
            yield _responses(call, address)
        finally:
            outbox.close()
            # Closing the channel at once would drop the replies that are still on their way.
            with contextlib.suppress(grpc.FutureTimeoutError):
                call.exception(timeout=_LAST_REPLIES_S)


def _responses(call: Any, address: str) -> Iterator[referee_pb2.PlayResponse]:
    joined = False
    try:
        for response in call:
            joined = True
            yield response
    except grpc.RpcError:
        if call.code() in _REFUSALS:
            problem = "the referee refused the bot"
        elif call.code() is grpc.StatusCode.ABORTED:
            problem = "the referee ended the match"
        elif joined:
            problem = f"lost the referee at {address}"
        else:
            problem = f"no referee answers at {address} (ARENA_ADDRESS)"
        raise StreamFailed(f"{problem}: {call.details()}") from None
