# The image of a host. docs/hosting/service.md says how to run it, and which options the sandbox needs.

FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package felt-arena

# Debian 12 has Node 18, which is too old for the TypeScript SDK.
FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        bubblewrap ca-certificates nodejs npm python3 python3-pip python3-venv tini \
    && rm -rf /var/lib/apt/lists/*
# Debian's gRPC and protobuf are too old for the Python SDK. Its pip cannot start without the system's certificates,
# which a sandbox with no network lacks.
RUN python3 -m pip install --no-cache-dir --break-system-packages --ignore-installed \
    pip "grpcio>=1.62" "h2>=4.1" "protobuf>=4.25"
# The volume is not the user's home, because the sandbox refuses a home as a bot's folder.
RUN useradd --uid 1000 --user-group --create-home arena \
    && install -d -o arena -g arena /srv/arena
COPY --from=build /source/target/release/arena /usr/local/bin/arena

USER 1000:1000
WORKDIR /srv/arena
VOLUME /srv/arena
EXPOSE 7777
# Tini reaps the processes that bots leave behind, and passes signals on to the host alone.
ENTRYPOINT ["tini", "--"]
# A published port cannot reach the container's loopback.
# The host refuses this address unless its file has `tls` or `behind_proxy`.
CMD ["arena", "serve", "--listen", "0.0.0.0:7777", "--json"]
