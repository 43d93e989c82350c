"""Replies on their way to the referee, through `grpcio`."""

import queue
import threading
from collections.abc import Iterator
from functools import lru_cache

from .v1 import referee_pb2

_LONGEST_HOLD_S = 0.010
_SHORTEST_HOLD_S = 0.001

_WAKE_UP = b""

# The referee takes no message over 1 MiB. Half of that leaves room for one more reply with the longest note.
_FULL_MESSAGE_BYTES = 512 << 10

# A protobuf tag is the field's number, followed by three bits for the wire type.
_VARINT = 0
_LENGTH_DELIMITED = 2
_REPLIES_TAG = bytes([referee_pb2.PlayRequest.REPLIES_FIELD_NUMBER << 3 | _LENGTH_DELIMITED])
_REPLY_TAG = bytes([referee_pb2.Replies.REPLIES_FIELD_NUMBER << 3 | _LENGTH_DELIMITED])
_TURN_ID_TAG = bytes([referee_pb2.Reply.TURN_ID_FIELD_NUMBER << 3 | _VARINT])


class GrpcOutbox:
    """An `Outbox` that gathers the replies to a batch into few messages.

    The bot's thread only appends to a list. gRPC's sending thread, which iterates over `open`, takes what
    has gathered every few milliseconds. So the answers already made reach the referee while the bot is still
    thinking, and a hang is blamed on the turn that hangs. Between batches it sleeps until it is woken.
    """

    def __init__(self, hello: referee_pb2.Hello) -> None:
        self.notes: dict[int, str] = {}
        """The notes, by turn id. They are added as replies are sent, so a turn without one pays nothing."""
        self._held: list[bytes] = []
        self._requests = b""
        self._hold_s = _LONGEST_HOLD_S
        self._flush_lock = threading.Lock()
        self._messages: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._hello = referee_pb2.PlayRequest(hello=hello).SerializeToString()
        self._is_busy = False
        self._is_asleep = False

    def open(self) -> Iterator[bytes]:
        """Returns the messages of a new stream. Those made for the previous stream are dropped."""
        with self._flush_lock:
            self._messages.put(None)
            self._messages = queue.SimpleQueue()
            self._requests = b""
            self._held.clear()
            self._messages.put(self._hello)
        return self._outgoing(self._messages)

    def begin_answering(self) -> None:
        self.notes.clear()  # Any that are left were made after their turn was answered.
        self._is_busy = True
        if self._is_asleep:
            self._is_asleep = False
            self._messages.put(_WAKE_UP)

    def end_answering(self) -> None:
        self.flush()
        self._is_busy = False

    def set_decision_time(self, decision_ms: int) -> None:
        tenth_s = decision_ms / 10_000 if decision_ms else _LONGEST_HOLD_S
        self._hold_s = min(max(tenth_s, _SHORTEST_HOLD_S), _LONGEST_HOLD_S)

    def reply(self, turn_id: int, action: bytes) -> None:
        first_byte = _BYTES[turn_id & 0x7F | 0x80 if turn_id > 0x7F else turn_id]
        self._held.append(first_byte.join(_around_first_byte(turn_id >> 7, action)))

    def request(self, requests: bytes) -> None:
        self._requests = requests

    def flush(self) -> None:
        """Sends the replies that are held, if any."""
        with self._flush_lock:
            if count := len(self._held):
                replies = b"".join(self._held[:count])
                del self._held[:count]
                if self.notes:
                    replies = self._with_notes(replies)
                for part in _split(replies) if len(replies) > _FULL_MESSAGE_BYTES else [replies]:
                    self._send(part)

    def acknowledge(self) -> None:
        self._send(b"")

    def close(self) -> None:
        self.flush()
        self._messages.put(None)

    def _outgoing(self, messages: queue.SimpleQueue[bytes | None]) -> Iterator[bytes]:
        while True:
            try:
                message = messages.get(timeout=self._hold_s)
            except queue.Empty:
                self.flush()
                # `begin_answering` writes and reads these the other way round, so one sees the other.
                self._is_asleep = True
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
        replies += self._requests
        self._requests = b""
        self._messages.put(_REPLIES_TAG + _varint(len(replies)) + replies)


def _split(replies: bytes) -> Iterator[bytes]:
    """Cuts an encoded Replies into parts that the referee takes."""
    part = bytearray()
    for reply in referee_pb2.Replies.FromString(replies).replies:
        if len(part) >= _FULL_MESSAGE_BYTES:
            yield bytes(part)
            part.clear()
        encoded = reply.SerializeToString()
        part += _REPLY_TAG + _varint(len(encoded)) + encoded
    yield bytes(part)


_BYTES = [bytes([byte]) for byte in range(256)]


@lru_cache(maxsize=1024)
def _around_first_byte(upper_bits: int, action: bytes) -> tuple[bytes, bytes]:
    """Returns the parts of an entry of Replies.replies before and after the first byte of its turn id.

    Ids count up, so many replies differ in that byte alone. The protobuf library would take longer to build
    each than a simple bot takes to think.
    """
    after = (_varint(upper_bits) if upper_bits else b"") + action
    return _REPLY_TAG + _varint(len(_TURN_ID_TAG) + 1 + len(after)) + _TURN_ID_TAG, after


def _varint(number: int) -> bytes:
    return _BYTES[number] if number < 0x80 else _BYTES[number & 0x7F | 0x80] + _varint(number >> 7)
