"""The stream to the referee through `grpcio`, and what its end means."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import grpc

from ._channel import open_channel
from ._grpc_outbox import GrpcOutbox
from ._reconnect import Reconnect
from ._stream import StreamFailed
from .v1 import referee_pb2

_SHUTDOWN_TIMEOUT_S = 1.0
# A protobuf tag is the field's number, followed by three bits for the wire type.
_WELCOME_TAG = bytes([referee_pb2.PlayResponse.WELCOME_FIELD_NUMBER << 3 | 2])
_REFUSALS = (
    grpc.StatusCode.UNAUTHENTICATED,
    grpc.StatusCode.FAILED_PRECONDITION,
    grpc.StatusCode.INVALID_ARGUMENT,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
)


class GrpcStream:
    """A `Stream` that needs no native package."""

    def __init__(self, address: str, outbox: GrpcOutbox) -> None:
        self._address = address
        self._outbox = outbox
        self._reconnect = Reconnect()
        self._joined = False
        # An async bot waits for messages on another thread, which must not outlive `close`.
        self._closed = threading.Event()
        self._dial_lock = threading.Lock()
        self._channel: grpc.Channel | None = None
        self._call: Any = None

    def __iter__(self) -> Iterator[bytes]:
        while call := self._dial():
            try:
                for response in call:
                    self._joined = True
                    if response.startswith(_WELCOME_TAG):
                        self._reconnect.welcome(
                            referee_pb2.PlayResponse.FromString(response).welcome.grace_ms
                        )
                    else:
                        self._outbox.begin_answering()
                        yield response
                        self._outbox.end_answering()
                return
            except grpc.RpcError:
                if self._closed.is_set():
                    return
                problem = self._explain(call.code(), call.details())
                if (pause_s := self._reconnect.pause_after(call.code(), problem)) is None:
                    raise StreamFailed(problem) from None
            self._closed.wait(pause_s)

    def close(self) -> None:
        with self._dial_lock:
            self._closed.set()
        self._outbox.close()
        if self._channel and self._call:
            # Closing the channel at once would drop the replies that are still on their way.
            with contextlib.suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
                self._call.exception(timeout=_SHUTDOWN_TIMEOUT_S)
            self._channel.close()

    def _dial(self) -> Any:
        with self._dial_lock:
            if self._closed.is_set():
                return None
            if self._channel:
                self._channel.close()
            try:
                self._channel = open_channel(self._address, keepalive=self._reconnect.welcomed_at is not None)
            except ValueError as error:
                raise StreamFailed(error) from None
            play: Any = self._channel.stream_stream("/arena.v1.Referee/Play")
            self._call = play(self._outbox.open())
            return self._call

    def _explain(self, code: grpc.StatusCode, details: str) -> str:
        if code in _REFUSALS:
            return f"the referee refused the bot: {details}"
        if code is grpc.StatusCode.ABORTED:
            return f"the referee ended the match: {details}"
        if self._joined:
            return f"lost the referee at {self._address}: {details}"
        if "cert" in details.lower():
            remedy = "if the host gave you a PEM file, name it in ARENA_CA"
            return f"cannot trust {self._address} ({details}); {remedy}"
        return f"no referee answers at {self._address} (ARENA_ADDRESS): {details}"
