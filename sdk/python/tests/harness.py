"""Runs bots as processes: under the real `arena`, or under a referee that a test scripts."""

import json
import os
import queue
import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import tomllib

from felt_arena.v1 import referee_pb2 as pb
from felt_arena.v1 import referee_pb2_grpc, table_pb2

SDK = Path(__file__).resolve().parent.parent
ROOT = SDK.parent.parent
PATIENCE_S = 60
EVERY_TURN = str(ROOT / "sdk/scenarios/early-declare.yaml")
"""A game that has every kind of turn."""


def write_bot(folder, body):
    """A script whose bot has this class body."""
    path = Path(tempfile.mkdtemp(dir=folder)) / "bot.py"
    members = textwrap.indent(textwrap.dedent(body), "    ")
    path.write_text(
        f"import asyncio, sys, time\nfrom felt_arena import *\nclass Mine(Bot):\n{members}\nrun(Mine())\n"
    )
    return path


class Arena:
    def __init__(self, binary, folder):
        self.binary = binary
        self.folder = folder
        self.out = None

    @classmethod
    def built(cls, folder):
        target = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
        binary = Path(os.environ.get("ARENA_BIN", target / "debug" / "arena")).resolve()
        assert binary.is_file(), f"{binary} is missing; run `cargo build`, or name the program in ARENA_BIN"
        return cls(binary, folder)

    def run(self, *arguments):
        command = [self.binary, *map(str, arguments)]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=PATIENCE_S)

    def command(self, script):
        return shlex.join([sys.executable, str(script)])

    def match(self, *bots, hands=400, seed=42, **flags):
        """The JSON report. A bot is a script's path, or what `arena match` takes."""
        self.out = Path(tempfile.mkdtemp(dir=self.folder)) / "run"
        bots = [self.command(bot) if isinstance(bot, Path) else bot for bot in bots]
        flags = {"hands": hands, "seed": seed, "out": self.out, **flags}
        options = [f"--{flag.replace('_', '-')}={value}" for flag, value in flags.items()]
        done = self.run("match", *bots, *options, "--json")
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def clean_match(self, *bots, **flags):
        report = self.match(*bots, **flags)
        assert [bot["faults"] for bot in report["bots"]] == [0] * len(bots), self.logs()
        assert report["decisions"] > 0
        assert "Traceback" not in self.logs()
        return report

    def room(self, bot, others, settings, faults=0):
        """The JSON report of a file with these settings, in which `bot` is `mine` among built-in bots."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        self.out, file = folder / "run", folder / "arena.yaml"
        mine = {"name": "mine", "run": self.command(bot) if isinstance(bot, Path) else bot}
        bots = [mine, {"name": "call", "run": "builtin:call", "copies": others}]
        file.write_text(json.dumps({"seed": 42, "bots": bots, **settings}))
        done = self.run("run", file, "--out", self.out, "--json")
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout)
        assert sum(bot["faults"] for bot in report["standings"]) == faults, self.logs()
        return report

    def rust_example(self, name):
        """The command of one of the Rust SDK's examples."""
        program = self.binary.parent / "examples" / name
        assert program.is_file(), f"{program} is missing; run `cargo build --workspace --all-targets`"
        return shlex.quote(str(program))

    def hands(self):
        """The last run's export."""
        return list(tomllib.loads(self.run("export", self.out, "--format", "phh").stdout).values())

    def logs(self):
        """All that the bots of the last match printed."""
        return "".join(log.read_text() for log in sorted(self.out.rglob("*.log")))


class Referee(referee_pb2_grpc.RefereeServicer):
    """Serves one bot on loopback, and says only what the test tells it to."""

    def __init__(self, folder):
        self.folder = folder
        self.process = None
        self.requests = None
        self.responses = queue.SimpleQueue()
        self.streams = queue.SimpleQueue()
        self.listen()

    def listen(self, port=0, credentials=None):
        self.server = grpc.server(ThreadPoolExecutor(2))
        referee_pb2_grpc.add_RefereeServicer_to_server(self, self.server)
        place = f"127.0.0.1:{port}"
        if credentials:
            self.port = self.server.add_secure_port(place, credentials)
        else:
            self.port = self.server.add_insecure_port(place)
        self.address = f"{'https://' if credentials else ''}127.0.0.1:{self.port}"
        self.server.start()

    def vanish(self):
        """Closes the port, and breaks the stream."""
        stopped = self.server.stop(None)
        self.hang_up(grpc.StatusCode.UNAVAILABLE)
        stopped.wait()
        self.responses = queue.SimpleQueue()

    def hang_up(self, code, details=""):
        self.responses.put((code, details))

    def next_hello(self):
        self.requests = self.streams.get(timeout=PATIENCE_S)
        return next(self.requests).hello

    def Play(self, requests, context):
        responses = self.responses
        self.streams.put(requests)
        while isinstance(response := responses.get(), pb.PlayResponse):
            yield response
        context.set_code(response[0])
        context.set_details(response[1])

    def launch(self, bot, **environment):
        """`bot` is a script's path or a class body."""
        script = bot if isinstance(bot, Path) else write_bot(self.folder, bot)
        environment = {**os.environ, "ARENA_ADDRESS": self.address, "ARENA_TOKEN": "secret", **environment}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen([sys.executable, script], env=environment, text=True, **pipes)

    def seat(self, bot, **environment):
        """Launches the bot, starts a match, and returns the bot's Hello."""
        self.launch(bot, **environment)
        hello = self.next_hello()
        self.start_match(max_batch=min(hello.max_batch, 4))
        return hello

    def start_match(self, max_batch=1):
        clock = pb.Clock(decision_ms=1000, max_batch=max_batch)
        self.send(match_start=pb.MatchStart(rules=table_pb2.Rules(game="holdem"), tables=8, clock=clock))

    def send(self, **message):
        self.responses.put(pb.PlayResponse(**message))

    def ask(self, *turns, expect=None, **news):
        """Sends a batch, and returns the actions by turn id once `expect` of them, or all, have come."""
        self.send(batch=pb.Batch(turns=turns, **news))
        return self.actions(len(turns) if expect is None else expect)

    def next_replies(self):
        # A bot that never answers must fail the test, not hang it.
        request = ThreadPoolExecutor(1).submit(next, self.requests).result(PATIENCE_S)
        assert request.HasField("replies")
        return request.replies

    def actions(self, count):
        actions = {}
        while True:
            replies = self.next_replies().replies
            assert replies or not count
            actions.update((reply.turn_id, reply.action) for reply in replies)
            if len(actions) >= count:
                return actions

    def end(self, code=grpc.StatusCode.OK, details=""):
        """Ends the stream, and returns the bot's exit status, output and errors."""
        self.hang_up(code, details)
        return self.outcome()

    def outcome(self):
        output, errors = self.process.communicate(timeout=PATIENCE_S)
        return self.process.returncode, output, errors

    def stop(self):
        self.responses.put((grpc.StatusCode.OK, ""))
        if self.process:
            self.process.kill()
            self.process.wait()
        self.server.stop(None).wait()


def turn(number, **fields):
    """A turn on the button; unless `fields` say otherwise, to bet, in a hand and at a table of its own."""
    if not {"bet", "draw", "discard", "turn_up", "declare"} & fields.keys():
        fields["bet"] = table_pb2.LegalBet(to_call=50, min_raise_to=200, max_raise_to=10_000)
    defaults = {
        "hand": number,
        "table": number % 1024,
        "seat": 1,
        "button": 1,
        "hole": "AsKd",
        "seats": [table_pb2.Seat(stack=9900, bet=100), table_pb2.Seat(player=1, stack=9950, bet=50)],
        "history": [table_pb2.Event(seat=1, kind=table_pb2.EVENT_KIND_BLIND, amount=50)],
    }
    return table_pb2.Turn(id=number, **(defaults | fields))


def game_files_of_the_manual():
    """Returns the text of each game file that the manual shows, by the name in its first line."""
    manual = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/**/*.md"))
    listings = re.findall(r"```yaml\n(# (\S+\.yaml)\n.*?)```", manual, re.DOTALL)
    return {name: text for text, name in listings if re.search("^(steps|mix):", text, re.MULTILINE)}
