"""Waits on a slow service, such as a language model, for many turns at once."""

import asyncio

from felt_arena import Action, Bot, Turn, run


async def ask_model(prompt: str) -> str:
    """Stands in for a request over the network."""
    await asyncio.sleep(0.005)
    return "raise" if "holding A" in prompt else "call"


class Asker(Bot):
    games = "holdem"
    max_in_flight = 32

    async def act(self, turn: Turn) -> Action:
        match await ask_model(f"{turn}\nAnswer fold, call or raise."):
            case "raise":
                return turn.raise_clamped(turn.min_raise_to)
            case "call":
                return turn.check_or_call()
            case _:
                return turn.fold()


run(Asker())
