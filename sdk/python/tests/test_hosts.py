"""At a host: TLS, coming back, and idling."""

import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc import StatusCode
from harness import turn

from felt_arena import Engine, Ranked, _reconnect
from felt_arena.v1 import engine_pb2, engine_pb2_grpc, table_pb2
from felt_arena.v1 import referee_pb2 as pb

CALLER = "def act(self, turn): return turn.check_or_call()\n"
REPORTER = """
    def on_match_start(self, start): print("start", start.seed_hash)
    def on_result(self, result): print("result", result.hand)
    {prefix}def act(self, turn):
        if turn.hand == 2:
            input()
        turn.memory["turns"] = turn.memory.get("turns", 0) + 1
        return turn.raise_to(turn.memory["turns"])
"""
both_kinds = pytest.mark.parametrize("prefix", ["", "async "], ids=["plain", "async"])


@pytest.fixture(params=["native", "grpcio"])
def stream(request):
    """The stream of `h2` is only for a bot that the referee has started."""
    return request.param


def welcome(referee, seed_hash, resumed=False):
    hello = referee.next_hello()
    referee.send(welcome=pb.Welcome(grace_ms=1))
    referee.send(match_start=pb.MatchStart(tables=8, seed_hash=seed_hash, resumed=resumed))
    return hello


def turns_had(referee, number):
    """The batch's news is the result of a hand, ten times its number."""
    results = [table_pb2.HandResult(hand=10 * number, table=5)]
    actions = referee.ask(turn(1), number=number, results=results)
    assert list(actions) == [1]
    return actions[1].raise_to


@both_kinds
def test_a_welcomed_bot_comes_back_to_its_match_and_hears_no_news_twice(referee, prefix):
    referee.launch(REPORTER.format(prefix=prefix))
    hello = welcome(referee, "a")
    # The answer to hand 2 is made after the stream has ended, and must not come on the next.
    results = [table_pb2.HandResult(hand=10, table=5)]
    assert list(referee.ask(turn(1), turn(2), expect=1, number=1, results=results)) == [1]
    referee.hang_up(StatusCode.UNAVAILABLE)
    print(file=referee.process.stdin, flush=True)
    referee.next_hello()
    referee.hang_up(StatusCode.RESOURCE_EXHAUSTED)
    assert welcome(referee, "a", resumed=True) == hello
    assert [turns_had(referee, 1), turns_had(referee, 2)] == [2, 3]

    referee.vanish()
    time.sleep(0.3)
    referee.listen(referee.port)
    welcome(referee, "b", resumed=True)
    assert turns_had(referee, 1) == 1
    status, output, errors = referee.end()
    assert (status, output.splitlines()) == (0, ["start a", "result 10", "result 20", "start b", "result 10"])
    assert errors.count("; trying to come back\n") == 2


def test_a_bot_that_is_not_welcome_stays_away(referee):
    referee.seat(CALLER)
    assert referee.end(StatusCode.UNAVAILABLE)[0] == 1

    referee.launch(CALLER)
    welcome(referee, "a")
    referee.hang_up(StatusCode.UNAVAILABLE)
    referee.next_hello()
    status, _, errors = referee.end(StatusCode.UNAUTHENTICATED, "revoked")
    assert status == 1 and errors.endswith("error: the referee refused the bot: revoked\n")


@both_kinds
def test_ctrl_c_ends_a_bot_that_is_trying_to_come_back(referee, prefix):
    referee.launch(prefix + CALLER)
    welcome(referee, "a")
    referee.ask(turn(1))
    referee.vanish()
    while "trying to come back" not in (line := referee.process.stderr.readline()):
        assert line
    referee.process.send_signal(signal.SIGINT)
    assert "KeyboardInterrupt" in referee.outcome()[2]


@pytest.mark.parametrize(("grace_ms", "patience_s"), [(0, 600), (900_000, 900)])
def test_pauses_grow_within_their_bounds_until_patience_ends(monkeypatch, grace_ms, patience_s):
    pauses = []
    monkeypatch.setattr(_reconnect.time, "monotonic", lambda: sum(pauses))
    reconnect = _reconnect.Reconnect()
    reconnect.welcome(grace_ms)
    while pause := reconnect.pause_after(StatusCode.UNAVAILABLE, "lost"):
        pauses.append(pause)
    assert min(pauses) >= 0.1 and pauses[0] <= 0.2 and 1 < max(pauses) <= 2
    assert patience_s < sum(pauses) <= patience_s + 2


def test_replies_still_go_out_during_a_hang_that_follows_a_doze(referee):
    referee.seat(REPORTER.format(prefix=""))
    referee.ask(turn(3))
    time.sleep(0.2)
    assert list(referee.ask(turn(1), turn(2), expect=1)) == [1]


@pytest.fixture
def credentials(tmp_path):
    request = """req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE"""
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)
    key, certificate = ((tmp_path / name).read_bytes() for name in ("key.pem", "cert.pem"))
    return grpc.ssl_server_credentials([(key, certificate)])


def test_tls_trusts_the_named_file_or_the_system_and_nothing_else(referee, credentials, tmp_path):
    referee.vanish()
    referee.listen(credentials=credentials)
    for variable in ("ARENA_CA", "SSL_CERT_FILE"):
        referee.seat(CALLER, **{variable: str(tmp_path / "cert.pem")})
        assert list(referee.ask(turn(1))) == [1]
        assert referee.end() == (0, "", "")
    for file, complaint in [
        ("", "name it in ARENA_CA"),
        (tmp_path / "key.pem", "no PEM certificate"),
        (tmp_path / "none", "cannot be read"),
    ]:
        referee.launch(CALLER, ARENA_CA=str(file))
        status, _, errors = referee.outcome()
        assert status == 1 and complaint in errors and "Traceback" not in errors


def test_the_engine_speaks_tls_and_sends_the_token_to_the_referee_alone(credentials, tmp_path, monkeypatch):
    class Echo(engine_pb2_grpc.EngineServicer):
        def Rank(self, request, context):
            name = dict(context.invocation_metadata()).get("authorization")
            return engine_pb2.RankResponse(ranked=[engine_pb2.Ranked(name=name)])

    server = grpc.server(ThreadPoolExecutor(1))
    engine_pb2_grpc.add_EngineServicer_to_server(Echo(), server)
    ours, other = (
        f"https://127.0.0.1:{server.add_secure_port('127.0.0.1:0', credentials)}" for _ in range(2)
    )
    server.start()
    for name, value in {"ADDRESS": ours, "TOKEN": "secret", "CA": str(tmp_path / "cert.pem")}.items():
        monkeypatch.setenv(f"ARENA_{name}", value)
    try:
        assert Engine().rank([""]) == [Ranked(0, "Bearer secret")]
        assert Engine(other).rank([""]) == [Ranked(0, "")]
    finally:
        server.stop(None).wait()
