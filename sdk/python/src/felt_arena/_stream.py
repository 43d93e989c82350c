"""Chooses the stream on which a bot talks to the referee."""

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Iterator
from typing import Any, Protocol

from ._address import is_loopback
from .v1 import referee_pb2

_NATIVE_PACKAGE = "felt_arena_sim"
_NATIVE_MODULE = f"{_NATIVE_PACKAGE}._native"


class StreamFailed(Exception):
    """The stream ended with anything but OK."""


class Outbox(Protocol):
    """Holds a bot's replies, and sends them before the next wait, or sooner if the bot is slow."""

    @property
    def notes(self) -> dict[int, str]:
        """The notes that go out with the replies, by turn id."""

    def set_decision_time(self, decision_ms: int) -> None: ...

    def reply(self, turn_id: int, action: bytes) -> None:
        """Holds a reply. `action` is an encoded Reply without its id."""

    def request(self, requests: bytes) -> None:
        """Holds requests, as an encoded Replies, until this batch is first answered or acknowledged.

        Sent alone, they would look to the referee like the answer to a batch without turns.
        """

    def acknowledge(self) -> None:
        """Answers a batch that has no turns."""


class Stream(Protocol):
    """Iterates over the referee's encoded messages. After a Welcome, it replaces a stream that breaks.

    They run out at an OK end of the stream. Any other end, unless the bot can come back, raises StreamFailed.
    """

    def __iter__(self) -> Iterator[bytes]: ...

    def close(self) -> None: ...


def open_stream(address: str, hello: referee_pb2.Hello, *, is_async: bool) -> tuple[Stream, Outbox]:
    """Opens the native stream if it is installed and suits the bot, and otherwise that of `grpcio`.

    The native one is faster, since it runs on the bot's own thread. An async bot needs that thread for its
    event loop, and a referee on another machine may be behind a proxy that only `grpcio` passes.
    """
    is_turned_off = bool(os.environ.get("ARENA_NO_NATIVE"))
    if is_loopback(address) and not (is_async or is_turned_off) and (native := _native_module()):
        stream = native.Stream(address, hello.SerializeToString(), StreamFailed)
        return stream, stream

    # A bot on the native stream starts sooner without `grpcio`.
    from ._grpc_outbox import GrpcOutbox
    from ._grpc_stream import GrpcStream

    outbox = GrpcOutbox(hello)
    return GrpcStream(address, outbox), outbox


def _native_module() -> Any:
    """Loads the native module without its package, which would import numpy and start its threads."""
    if _NATIVE_MODULE in sys.modules:
        return sys.modules[_NATIVE_MODULE]
    package = importlib.util.find_spec(_NATIVE_PACKAGE)
    folders = package.submodule_search_locations if package else None
    spec = importlib.machinery.PathFinder.find_spec(_NATIVE_MODULE, folders or [])
    if not (spec and spec.loader):
        return None
    module = sys.modules[_NATIVE_MODULE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
