"""Opens a gRPC channel to a referee or an engine, with or without TLS."""

import os
from pathlib import Path

import grpc

from ._address import is_loopback

_KEEPALIVE = [
    ("grpc.keepalive_time_ms", 30_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.ping_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
]


def open_channel(address: str, *, keepalive: bool = False) -> grpc.Channel:
    """Opens a channel. `https://` means TLS, with keepalive. Raises ValueError if ARENA_CA is unusable."""
    scheme, _, rest = address.partition("://")
    is_secure = scheme.lower() == "https"
    target = rest.rstrip("/") if scheme.lower() in ("http", "https") else address
    # With a pool of its own, a new channel does not inherit the last one's wait before it connects again.
    options = [("grpc.enable_retries", 0), ("grpc.use_local_subchannel_pool", 1)]
    if is_loopback(target) or target.lower().startswith("unix:"):
        options.append(("grpc.enable_http_proxy", 0))
    if keepalive or is_secure:
        options += _KEEPALIVE
    if is_secure:
        return grpc.secure_channel(target, grpc.ssl_channel_credentials(_roots()), options)
    return grpc.insecure_channel(target, options)


def _roots() -> bytes | None:
    """Returns the certificates to trust. gRPC's own list lacks those that the machine's owner has added."""
    if not (path := os.environ.get("ARENA_CA", "").strip()):
        import ssl  # A bot that needs no TLS starts sooner without it.

        system = ssl.get_default_verify_paths().cafile
        return Path(system).read_bytes() if system else None
    try:
        with open(path, "rb") as file:
            roots = file.read(1 << 22).removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise ValueError(f"ARENA_CA names {path!r}, which cannot be read: {error.strerror}") from None
    if b"-----BEGIN CERTIFICATE-----" not in roots:
        raise ValueError(f"ARENA_CA names {path!r}, which holds no PEM certificate; ask the host for one")
    return roots
