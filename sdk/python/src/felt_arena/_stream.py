"""Chooses the stream on which a bot talks to the referee."""

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Iterator
from typing import Any, Protocol

from ._address import is_loopback
from .v1 import referee_pb2

PLAY_METHOD = "/arena.v1.Referee/Play"
# A bot that hangs up waits this long for the referee to take its last replies.
SHUTDOWN_TIMEOUT_S = 1.0

_NATIVE_MODULE = "felt_arena_sim._native"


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

    The iteration stops when the stream ends with OK. Any other end raises StreamFailed, unless the bot can
    come back.
    """

    def __iter__(self) -> Iterator[bytes]: ...

    def close(self) -> None: ...


def open_stream(address: str, hello: referee_pb2.Hello, *, is_async: bool) -> tuple[Stream, Outbox]:
    """Opens the fastest stream that suits the bot: the native one, that of `h2`, or that of `grpcio`.

    The first two run on the bot's own thread. An async bot needs that thread for its event loop, and a
    referee on another machine may be behind a proxy that only `grpcio` passes.
    """
    may_use_own_thread = is_loopback(address) and not is_async
    if may_use_own_thread and not os.environ.get("ARENA_NO_NATIVE") and (native := _native_module()):
        stream = native.Stream(address, hello.SerializeToString(), StreamFailed)
        return stream, stream

    # Each module is imported only when it is used, so that the bot starts sooner.
    from ._outbox import GatheringOutbox

    outbox = GatheringOutbox(hello)
    is_launched = "ARENA_MAX_TABLES" in os.environ
    if may_use_own_thread and is_launched and _find_module("h2.connection"):
        from ._h2_stream import H2Stream

        return H2Stream(address, outbox), outbox
    from ._grpc_stream import GrpcStream

    return GrpcStream(address, outbox), outbox


def _native_module() -> Any:
    """Loads the native module without its package, which would import numpy and start its threads."""
    if _NATIVE_MODULE in sys.modules:
        return sys.modules[_NATIVE_MODULE]
    spec = _find_module(_NATIVE_MODULE)
    if not (spec and spec.loader):
        return None
    module = sys.modules[_NATIVE_MODULE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _find_module(name: str) -> importlib.machinery.ModuleSpec | None:
    """Finds a module of a package without importing the package, whose name a bot's own file may have."""
    package = importlib.util.find_spec(name.partition(".")[0])
    folders = package.submodule_search_locations if package else None
    return importlib.machinery.PathFinder.find_spec(name, folders or [])
