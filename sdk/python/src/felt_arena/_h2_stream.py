"""The stream to the referee that has started the bot, through the HTTP/2 library `h2`.

That referee is on this machine, sends no pings and holds no lost bot's seat. So the bot's own thread can do
all the reading, which spares the thread switches that take most of `grpcio`'s time.
"""

import contextlib
import os
import socket
import struct
from collections.abc import Iterator
from urllib.parse import unquote

from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import DataReceived, ResponseReceived, StreamEnded, StreamReset, TrailersReceived
from h2.exceptions import ProtocolError
from h2.settings import SettingCodes

from ._outbox import GatheringOutbox
from ._status import OK, UNAVAILABLE, explain
from ._stream import PLAY_METHOD, SHUTDOWN_TIMEOUT_S, StreamFailed

_STREAM_ID = 1
_HEADERS = [
    (":method", "POST"),
    (":scheme", "http"),
    (":authority", "localhost"),
    (":path", PLAY_METHOD),
    ("content-type", "application/grpc"),
    ("te", "trailers"),
]
# gRPC puts this before each message: whether it is compressed, and its length.
_PREFIX = struct.Struct(">?I")
# The referee may send this much ahead, which is several of its largest messages.
_WINDOW_BYTES = 16 << 20
_READ_BYTES = 64 << 10


class H2Stream:
    """A `Stream` that runs on the bot's own thread, and needs no native package."""

    def __init__(self, address: str, outbox: GatheringOutbox) -> None:
        self._address = address
        self._outbox = outbox
        self._socket: socket.socket
        self._http = H2Connection(H2Configuration(client_side=True))
        self._unread = bytearray()
        self._window_used = 0
        self._is_open = False
        self._has_joined = False
        self._status = (UNAVAILABLE, "the connection was closed")

    def __iter__(self) -> Iterator[bytes]:
        self._open()
        unread = self._unread
        while True:
            while len(unread) >= _PREFIX.size:
                end = _PREFIX.size + _PREFIX.unpack_from(unread)[1]
                if len(unread) < end:
                    break
                message = bytes(unread[_PREFIX.size : end])
                del unread[:end]
                self._has_joined = True
                self._outbox.begin_answering()
                yield message
                self._outbox.end_answering()
            if not self._is_open:
                break
            self._read()
        code, details = self._status
        if code != OK:
            raise StreamFailed(explain(code, details, self._address, has_joined=self._has_joined))

    def close(self) -> None:
        self._outbox.close()
        if self._is_open:
            # Closing the socket at once could drop the replies that are still on their way.
            self._socket.settimeout(SHUTDOWN_TIMEOUT_S)
            with contextlib.suppress(ProtocolError):
                self._http.end_stream(_STREAM_ID)
                self._write()
            while self._is_open:
                self._read()

    def _open(self) -> None:
        try:
            self._socket = _connect(self._address)
        except (OSError, ValueError) as error:
            self._status = (UNAVAILABLE, str(error))
            return
        # The bot may have set a default timeout, for sockets of its own.
        self._socket.settimeout(None)
        self._is_open = True
        self._http.initiate_connection()
        self._http.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: _WINDOW_BYTES})
        self._http.increment_flow_control_window(_WINDOW_BYTES)
        self._http.send_headers(_STREAM_ID, _HEADERS)
        self._outbox.open(self._send)

    def _send(self, message: bytes) -> None:
        http = self._http
        unsent = _PREFIX.pack(False, len(message)) + message
        while unsent and self._is_open:
            if (room := min(http.local_flow_control_window(_STREAM_ID), http.max_outbound_frame_size)) > 0:
                http.send_data(_STREAM_ID, unsent[:room])
                unsent = unsent[room:]
                self._write()
            else:
                self._read()

    def _write(self) -> None:
        if frames := self._http.data_to_send():
            try:  # noqa: SIM105 - `suppress` is slow.
                self._socket.sendall(frames)
            except OSError:
                pass  # The next read says why.

    def _read(self) -> None:
        """Waits for the referee's next frames, and takes them in."""
        try:
            frames = self._socket.recv(_READ_BYTES)
            events = self._http.receive_data(frames)
        except (OSError, ProtocolError) as error:
            self._status = (UNAVAILABLE, str(error))
            return self._end()
        has_ended = not frames
        for event in events:
            if isinstance(event, DataReceived):
                self._unread += event.data
                self._window_used += event.flow_controlled_length
            elif isinstance(event, ResponseReceived | TrailersReceived):
                self._note_status(dict(event.headers))
            elif isinstance(event, StreamEnded | StreamReset):
                has_ended = True
        if has_ended:
            return self._end()
        if self._window_used > _WINDOW_BYTES // 2:
            self._http.increment_flow_control_window(self._window_used)
            self._http.increment_flow_control_window(self._window_used, _STREAM_ID)
            self._window_used = 0
        return self._write()

    def _note_status(self, headers: dict[bytes, bytes]) -> None:
        if code := headers.get(b"grpc-status"):
            self._status = (int(code), unquote(headers.get(b"grpc-message", b"")))

    def _end(self) -> None:
        self._is_open = False
        self._socket.close()


def _connect(address: str) -> socket.socket:
    """Connects to the referee's Unix socket, which is the faster, or else to its address."""
    name = os.environ.get("ARENA_SOCKET", "")
    if name.endswith(f"@{address}"):
        connection = socket.socket(socket.AF_UNIX)
        if connection.connect_ex(f"\0{name}") == 0:
            return connection
        connection.close()
    host, _, port = address.rpartition(":")
    connection = socket.create_connection((host.strip("[]"), int(port)))
    # Without it every round trip takes 40 ms.
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection
