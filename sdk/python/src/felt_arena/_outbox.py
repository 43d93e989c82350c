"""Holds the replies of the `h2` and `grpcio` streams. The native stream holds its own."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from functools import lru_cache

from ._wire import BYTES, LENGTH_DELIMITED, VARINT, tag, varint
from .v1 import referee_pb2

_LONGEST_HOLD_S = 0.010
_SHORTEST_HOLD_S = 0.001

# The referee takes no message over 1 MiB. Half of that leaves room for one more reply with the longest note.
_FULL_MESSAGE_BYTES = 512 << 10

_REPLIES_TAG = tag(referee_pb2.PlayRequest.REPLIES_FIELD_NUMBER, LENGTH_DELIMITED)
_REPLY_TAG = tag(referee_pb2.Replies.REPLIES_FIELD_NUMBER, LENGTH_DELIMITED)
_TURN_ID_TAG = tag(referee_pb2.Reply.TURN_ID_FIELD_NUMBER, VARINT)


class GatheringOutbox:
    """An `Outbox` that gathers the replies to a batch into few messages.

    The bot's thread only appends to a list. A second thread, the flusher, sends what has gathered every few
    milliseconds. So the answers already made reach the referee while the bot is still thinking, and a hang is
    blamed on the turn that hangs. Between batches the flusher sleeps until it is woken.
    """

    def __init__(self, hello: referee_pb2.Hello) -> None:
        self.notes: dict[int, str] = {}
        """The notes, by turn id. They are added as replies are sent, so a turn without one pays nothing."""
        self._hello = referee_pb2.PlayRequest(hello=hello).SerializeToString()
        self._held: list[bytes] = []
        self._requests = b""
        self._hold_s = _LONGEST_HOLD_S
        self._flush_lock = threading.Lock()
        self._send_message: Callable[[bytes], None] = lambda _: None
        self._is_busy = False
        self._is_asleep = False
        self._wake_ups: queue.SimpleQueue[bool] = queue.SimpleQueue()
        """Each says whether the flusher is to go on."""
        threading.Thread(target=self._flush_while_busy, name="flusher", daemon=True).start()

    def open(self, send_message: Callable[[bytes], None]) -> None:
        """Says hello on a new stream. The replies that were made for the previous stream are dropped.

        The flusher calls `send_message` only between `begin_answering` and `end_answering`.
        """
        with self._flush_lock:
            self._send_message = send_message
            self._requests = b""
            self._held.clear()
            send_message(self._hello)

    def begin_answering(self) -> None:
        self.notes.clear()  # Any that are left were made after their turn was answered.
        self._is_busy = True
        if self._is_asleep:
            self._is_asleep = False
            self._wake_ups.put(True)

    def end_answering(self) -> None:
        self._flush()
        self._is_busy = False

    def set_decision_time(self, decision_ms: int) -> None:
        tenth_s = decision_ms / 10_000 if decision_ms else _LONGEST_HOLD_S
        self._hold_s = min(max(tenth_s, _SHORTEST_HOLD_S), _LONGEST_HOLD_S)

    def reply(self, turn_id: int, action: bytes) -> None:
        first_byte = BYTES[turn_id & 0x7F | 0x80 if turn_id > 0x7F else turn_id]
        self._held.append(first_byte.join(_around_first_byte(turn_id >> 7, action)))

    def request(self, requests: bytes) -> None:
        self._requests = requests

    def acknowledge(self) -> None:
        self._send(b"")

    def close(self) -> None:
        self.end_answering()
        self._wake_ups.put(False)

    def _flush(self) -> None:
        with self._flush_lock:
            if count := len(self._held):
                replies = b"".join(self._held[:count])
                del self._held[:count]
                if self.notes:
                    replies = self._with_notes(replies)
                for part in _split(replies) if len(replies) > _FULL_MESSAGE_BYTES else [replies]:
                    self._send(part)

    def _flush_while_busy(self) -> None:
        while True:
            time.sleep(self._hold_s)
            self._flush()
            # This sets `_is_asleep` and then reads `_is_busy`, and `begin_answering` does the reverse. At
            # least one thread thus sees the other's flag, and no wake-up is lost.
            self._is_asleep = True
            if not (self._is_busy or self._wake_ups.get()):
                return

    def _with_notes(self, replies: bytes) -> bytes:
        message = referee_pb2.Replies.FromString(replies)
        for reply in message.replies:
            reply.note = self.notes.pop(reply.turn_id, "")
        return message.SerializeToString()

    def _send(self, replies: bytes) -> None:
        replies += self._requests
        self._requests = b""
        self._send_message(_REPLIES_TAG + varint(len(replies)) + replies)


def _split(replies: bytes) -> Iterator[bytes]:
    """Cuts an encoded Replies into parts that the referee takes."""
    part = bytearray()
    for reply in referee_pb2.Replies.FromString(replies).replies:
        if len(part) >= _FULL_MESSAGE_BYTES:
            yield bytes(part)
            part.clear()
        encoded = reply.SerializeToString()
        part += _REPLY_TAG + varint(len(encoded)) + encoded
    yield bytes(part)


@lru_cache(maxsize=1024)
def _around_first_byte(upper_bits: int, action: bytes) -> tuple[bytes, bytes]:
    """Returns the parts of an entry of Replies.replies before and after the first byte of its turn id.

    Ids count up, so many replies differ in that byte alone. The protobuf library would take longer to build
    each than a simple bot takes to think.
    """
    after = (varint(upper_bits) if upper_bits else b"") + action
    return _REPLY_TAG + varint(len(_TURN_ID_TAG) + 1 + len(after)) + _TURN_ID_TAG, after
