"""The stream to the referee through `grpcio`, which reaches any referee and can come back to a host."""

import contextlib
import queue
import threading
from collections.abc import Iterator
from typing import Any

import grpc

from ._channel import open_channel
from ._outbox import GatheringOutbox
from ._reconnect import Reconnect
from ._status import explain
from ._stream import PLAY_METHOD, SHUTDOWN_TIMEOUT_S, StreamFailed
from ._wire import LENGTH_DELIMITED, tag
from .v1 import referee_pb2

_WELCOME_TAG = tag(referee_pb2.PlayResponse.WELCOME_FIELD_NUMBER, LENGTH_DELIMITED)


class GrpcStream:
    """A `Stream` whose messages pass through `grpcio`'s own threads."""

    def __init__(self, address: str, outbox: GatheringOutbox) -> None:
        self._address = address
        self._outbox = outbox
        self._reconnect = Reconnect()
        self._has_joined = False
        # An async bot waits for messages on another thread, which must not outlive `close`.
        self._closed = threading.Event()
        self._dial_lock = threading.Lock()
        self._channel: grpc.Channel | None = None
        self._call: Any = None
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        """The call's messages to the referee. None ends them."""

    def __iter__(self) -> Iterator[bytes]:
        while call := self._dial():
            try:
                for response in call:
                    self._has_joined = True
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
                code, _name = call.code().value
                problem = explain(code, call.details(), self._address, has_joined=self._has_joined)
                if (pause_s := self._reconnect.pause_after(call.code(), problem)) is None:
                    raise StreamFailed(problem) from None
            self._closed.wait(pause_s)

    def close(self) -> None:
        with self._dial_lock:
            self._closed.set()
        self._outbox.close()
        self._requests.put(None)
        if self._channel and self._call:
            # Closing the channel at once would drop the replies that are still on their way.
            with contextlib.suppress(grpc.FutureTimeoutError, grpc.FutureCancelledError):
                self._call.exception(timeout=SHUTDOWN_TIMEOUT_S)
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
            self._requests.put(None)
            self._requests = queue.SimpleQueue()
            self._outbox.open(self._requests.put)
            play: Any = self._channel.stream_stream(PLAY_METHOD)
            self._call = play(iter(self._requests.get, None))
            return self._call
