"""Replies on their way to the referee."""

import queue
import threading
from collections.abc import Iterator
from functools import lru_cache

from .v1 import formats_pb2, referee_pb2

_LONGEST_HOLD_S = 0.010
_SHORTEST_HOLD_S = 0.001

_WAKE_UP = b""

_REPLIES_TAG = b"\x12"  # PlayRequest.replies
_REPLY_TAG = b"\x0a"  # Replies.replies
_TURN_ID_TAG = b"\x08"  # Reply.turn_id


class Outbox:
    """Gathers the replies to a batch into few messages.

    The bot's thread only appends to a list. gRPC's sending thread, which iterates over `open`, takes what
    has gathered every few milliseconds. So the answers already made reach the referee while the bot is still
    thinking, and a hang is blamed on the turn that hangs. Between batches it sleeps until it is woken.
    """

    def __init__(self, hello: referee_pb2.Hello) -> None:
        self.notes: dict[int, str] = {}
        """By turn id. They join their replies as these are sent, so a turn without one pays nothing."""
        self._held: list[bytes] = []
        self._requests = b""
        self._hold_s = _LONGEST_HOLD_S
        self._taking = threading.Lock()
        self._messages: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._hello = referee_pb2.PlayRequest(hello=hello).SerializeToString()
        self._is_busy = False
        self._is_dozing = False

    def open(self) -> Iterator[bytes]:
        """The messages of a new stream. Those made for the last are dropped."""
        with self._taking:
            self._messages.put(None)
            self._messages, self._requests = queue.SimpleQueue(), b""
            self._held.clear()
            self._messages.put(self._hello)
        return self._take(self._messages)

    def begin_batch(self) -> None:
        self.notes.clear()  # Any that are left were made after their turn was answered.
        self._is_busy = True
        if self._is_dozing:
            self._is_dozing = False
            self._messages.put(_WAKE_UP)

    def end_batch(self) -> None:
        self.flush()
        self._is_busy = False

    def set_decision_time(self, decision_ms: int) -> None:
        tenth_s = decision_ms / 10_000 if decision_ms else _LONGEST_HOLD_S
        self._hold_s = min(max(tenth_s, _SHORTEST_HOLD_S), _LONGEST_HOLD_S)

    def reply(self, turn_id: int, action: bytes) -> None:
        """Holds a reply. `action` is an encoded Reply without its id."""
        first_byte = _BYTES[turn_id & 0x7F | 0x80 if turn_id > 0x7F else turn_id]
        self._held.append(first_byte.join(_around_first_byte(turn_id >> 7, action)))

    def request(self, requests: list[formats_pb2.Request]) -> None:
        """Holds requests for the first replies to this batch, or its acknowledgement.

        They never go alone: the referee would take that for the answer to a batch without turns.
        """
        self._requests = referee_pb2.Replies(requests=requests).SerializeToString()

    def flush(self) -> None:
        """Sends the replies that are held, if any."""
        with self._taking:
            if count := len(self._held):
                replies = b"".join(self._held[:count])
                del self._held[:count]
                self._send(self._with_notes(replies) if self.notes else replies)

    def acknowledge(self) -> None:
        """Answers a batch that has no turns."""
        self._send(b"")

    def close(self) -> None:
        self.flush()
        self._messages.put(None)

    def _take(self, messages: queue.SimpleQueue[bytes | None]) -> Iterator[bytes]:
        while True:
            try:
                message = messages.get(timeout=self._hold_s)
            except queue.Empty:
                self.flush()
                # `begin_batch` writes and reads these two the other way round, so one of us sees the other.
                self._is_dozing = True
                if self._is_busy:
                    continue
                message = messages.get()
            if message is None:
                return
            if message:
                yield message

    def _with_notes(self, replies: bytes) -> bytes:
        message = referee_pb2.Replies.FromString(replies)
        for reply in message.replies:
            reply.note = self.notes.pop(reply.turn_id, "")
        return message.SerializeToString()

    def _send(self, replies: bytes) -> None:
        replies, self._requests = replies + self._requests, b""
        self._messages.put(_REPLIES_TAG + _varint(len(replies)) + replies)


_BYTES = [bytes([byte]) for byte in range(256)]


@lru_cache(maxsize=1024)
def _around_first_byte(upper_bits: int, action: bytes) -> tuple[bytes, bytes]:
    """An entry of Replies.replies, before and after the first byte of its turn id.

    Ids count up, so many replies differ in that byte alone. The protobuf library would take longer to build
    each than a simple bot takes to think.
    """
    after = (_varint(upper_bits) if upper_bits else b"") + action
    return _REPLY_TAG + _varint(len(_TURN_ID_TAG) + 1 + len(after)) + _TURN_ID_TAG, after


def _varint(number: int) -> bytes:
    return _BYTES[number] if number < 0x80 else _BYTES[number & 0x7F | 0x80] + _varint(number >> 7)
