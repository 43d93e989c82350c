"""What the referee does with a bot's cores at one table, and which stream and socket the bot gets."""

import os
import shlex

import pytest
from harness import write_bot

THINKS_ONCE_PINNED = """
import os
cores = os.sched_getaffinity(0)
has_thought = False

def act(self, turn):
    import os, threading
    if not self.has_thought and os.sched_getaffinity(0) != self.cores:
        self.has_thought = True
        helper = threading.Thread(target=self.think)
        helper.start()
        self.think()
        helper.join()
    return turn.check_or_call()

def think(self):
    import os
    while os.sched_getaffinity(0) != self.cores:
        pass
    print("has every core again")
"""
NAMES_ITS_IMPORTS = """
def act(self, turn):
    return turn.check_or_call()

def on_match_end(self, end):
    print("imported:", [name for name in ("grpc", "h2", "numpy") if name in sys.modules])
"""
ONE_TABLE = {"tables": 1, "hands": 2000}


def test_a_bot_that_begins_to_think_gets_its_cores_back_in_every_thread(arena, monkeypatch):
    bot = write_bot(arena.folder, THINKS_ONCE_PINNED)
    can_pin = len(os.sched_getaffinity(0)) > 1
    # Only a long series of quick answers leads to pinning, and a busy machine may allow none in a match.
    for _ in range(30):
        pinned = arena.clean_match(bot, "builtin:call", jobs=1, **ONE_TABLE)
        if not can_pin or "has every core again" in arena.logs():
            break
    assert ("has every core again" in arena.logs()) == can_pin

    monkeypatch.setenv("ARENA_NO_PINNING", "1")
    assert arena.clean_match(bot, "builtin:call", **ONE_TABLE)["digest"] == pinned["digest"]
    assert "has every core again" not in arena.logs()


def test_every_stream_plays_the_same_match_and_imports_no_more_than_it_needs(arena, stream):
    script = write_bot(arena.folder, NAMES_ITS_IMPORTS)
    variables = {"native": "", "h2": "ARENA_NO_NATIVE=1", "grpcio": "-u ARENA_MAX_TABLES ARENA_NO_NATIVE=1"}
    report = arena.clean_match(f"env {variables[stream]} {arena.command(script)}", "builtin:random")
    imported = {"native": [], "h2": ["h2"], "grpcio": ["grpc"]}
    assert f"imported: {imported[stream]}" in arena.logs()
    assert report["digest"] == arena.clean_match("builtin:call", "builtin:random")["digest"]


def test_a_bot_with_a_file_called_h2_plays_on_grpcio(arena, monkeypatch):
    monkeypatch.setenv("ARENA_NO_NATIVE", "1")
    script = write_bot(arena.folder, NAMES_ITS_IMPORTS)
    script.with_name("h2.py").write_text("raise SystemExit('this is no library')")
    arena.clean_match(script, "builtin:call", hands=2)
    assert "imported: ['grpc']" in arena.logs()


@pytest.mark.parametrize(
    ("settings", "tables"),
    [({"tables": 7, "hands": 20}, 7), ({"format": "ring", "hands": 5}, 1), ({"format": "tournament"}, 1)],
)
def test_a_launched_bot_is_told_its_most_tables(arena, settings, tables):
    call = shlex.join([str(arena.binary), "bot", "random"])
    arena.room(f"sh -c 'echo tables: $ARENA_MAX_TABLES; exec {call}'", 1, settings)
    assert set(arena.logs().splitlines()) == {f"tables: {tables}"}


def test_the_referees_socket_is_used_only_with_the_address_that_it_belongs_to(arena):
    call = shlex.join([str(arena.binary), "bot", "call"])
    # Nothing listens at this address, so the bot can play only through the socket.
    elsewhere = "ARENA_ADDRESS=127.0.0.1:0"
    refused = arena.run("match", f"env {elsewhere} {call}", "builtin:call")
    assert "no referee answers at 127.0.0.1:0" in refused.stderr
    arena.clean_match(f"sh -c 'ARENA_SOCKET=\"gone@$ARENA_ADDRESS\" exec {call}'", "builtin:call")
