"""What the referee does with a bot's cores at one table, and which stream and socket the bot gets."""

import os
import shlex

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
ONE_TABLE = {"tables": 1, "hands": 2000}


def test_a_bot_that_begins_to_think_gets_its_cores_back_in_every_thread(arena, monkeypatch):
    bot = write_bot(arena.folder, THINKS_ONCE_PINNED)
    pinned = arena.clean_match(bot, "builtin:call", jobs=1, **ONE_TABLE)
    assert ("has every core again" in arena.logs()) == (len(os.sched_getaffinity(0)) > 1)

    monkeypatch.setenv("ARENA_NO_PINNING", "1")
    assert arena.clean_match(bot, "builtin:call", **ONE_TABLE)["digest"] == pinned["digest"]
    assert "has every core again" not in arena.logs()


def test_both_streams_play_the_same_match_and_the_native_one_imports_no_more(arena, either_stream):
    bot = """
    def act(self, turn):
        return turn.check_or_call()
    def on_match_end(self, end):
        print("imported:", [name for name in ("grpc", "numpy") if name in sys.modules])
    """
    report = arena.clean_match(write_bot(arena.folder, bot), "builtin:random")
    assert ("imported: []" if either_stream == "native" else "imported: ['grpc']") in arena.logs()
    assert report["digest"] == arena.clean_match("builtin:call", "builtin:random")["digest"]


def test_the_referees_socket_is_used_only_with_the_address_that_it_belongs_to(arena):
    call = shlex.join([str(arena.binary), "bot", "call"])
    # Nothing listens at this address, so the bot can play only through the socket.
    elsewhere = "ARENA_ADDRESS=127.0.0.1:0"
    refused = arena.run("match", f"env {elsewhere} {call}", "builtin:call")
    assert "no referee answers at 127.0.0.1:0" in refused.stderr
    arena.clean_match(f"sh -c 'ARENA_SOCKET=\"gone@$ARENA_ADDRESS\" exec {call}'", "builtin:call")
