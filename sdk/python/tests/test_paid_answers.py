"""The manual's page for a bot that pays for each answer: its prompt, and its cache."""

import json
import re
import shlex

from harness import ROOT

from felt_arena import load_spot

PAGE = (ROOT / "docs/bots/paid-answers.md").read_text(encoding="utf-8")

# It never gives one prompt the same reply for certain, so only the cache can make two runs agree.
METERED_MODEL = """
import asyncio, os, random

async def ask_model(prompt):
    with Path(__file__).with_name("calls.log").open("a") as calls:
        calls.write(f"{os.getpid()}\\n")
    await asyncio.sleep(0.002)
    return random.choice(["I fold", "I could fold, but I call.", "Raise to 1,200", "bet", "No idea"])

"""


def listing(language):
    return re.search(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[1]


def test_the_page_shows_the_text_of_its_turn(arena, tmp_path):
    arguments = shlex.split(re.search(r"`arena (spot .*?)`", PAGE)[1])
    (tmp_path / "spot.json").write_text(arena.run(*arguments).stdout)
    assert f"{load_spot(tmp_path / 'spot.json')}\n" == listing("text")


def test_a_second_run_makes_no_call_and_plays_the_same_hands(arena, tmp_path):
    bot, calls = tmp_path / "bot.py", tmp_path / "calls.log"
    bot.write_text(listing("python").replace("run(Asker())", f"{METERED_MODEL}run(Asker())"))
    # Every match has the same deals, so several processes want the same prompts at once.
    bots = [{"name": "asker", "run": arena.command(bot)}, "builtin:call", "builtin:random"]
    (tmp_path / "arena.yaml").write_text(json.dumps({"hands": 60, "seed": 42, "bots": bots}))

    def play(folder):
        done = arena.run("run", "--out", folder, "--jobs", 4, "--json")
        assert done.returncode == 0, done.stderr
        report = json.loads(done.stdout)
        assert [bot["faults"] for bot in report["standings"]] == [0, 0, 0]
        return report["digest"]

    first = play("first")
    paid = calls.read_text().split()
    assert len(paid) > 100 and len(set(paid)) > 1
    assert play("second") == first
    # The cache is no part of the bot's version, so the run that is stored stands.
    assert play("first") == first
    replay = arena.run("replay", "first", "--bot", "asker")
    assert "differs from the record in 0 of" in replay.stdout, replay.stderr
    assert calls.read_text().split() == paid
