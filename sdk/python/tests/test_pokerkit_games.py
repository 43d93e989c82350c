"""Hands of stud, razz, Omaha hi-lo and short deck that pokerkit deals pass `arena verify`."""

import random

import pytest
from pokerkit import (
    Automation,
    FixedLimitOmahaHoldemHighLowSplitEightOrBetter,
    FixedLimitRazz,
    FixedLimitSevenCardStud,
    FixedLimitSevenCardStudHighLowSplitEightOrBetter,
    HandHistory,
    NoLimitShortDeckHoldem,
)

HANDS = 100
AUTOMATIONS = tuple(Automation)
STUD = (AUTOMATIONS, True, 12, 24, 120, 240)
GAMES = {
    "NS": NoLimitShortDeckHoldem(AUTOMATIONS, True, 120, {-1: 120}, 120),
    "FO/8": FixedLimitOmahaHoldemHighLowSplitEightOrBetter(AUTOMATIONS, True, 0, (60, 120), 120, 240),
    "F7S": FixedLimitSevenCardStud(*STUD),
    "F7S/8": FixedLimitSevenCardStudHighLowSplitEightOrBetter(*STUD),
    "FR": FixedLimitRazz(*STUD),
}


def play_at_random(state, rng, is_no_limit):
    """Plays in multiples of 12 chips, so that hardly any pot leaves an odd one."""
    while state.status:
        lot = rng.random()
        if lot < 0.25 and state.can_complete_bet_or_raise_to():
            least = state.min_completion_betting_or_raising_to_amount
            most = state.max_completion_betting_or_raising_to_amount
            state.complete_bet_or_raise_to(most if is_no_limit and lot < 0.03 else least)
        elif state.can_post_bring_in():
            state.post_bring_in()
        elif lot > 0.85 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()


@pytest.mark.parametrize("code", GAMES)
def test_hands_that_pokerkit_deals_pass_verify(arena, code):
    rng = random.Random(code)
    random.seed(code)
    histories = []
    for number in range(HANDS):
        seats = 2 + number % 5
        game = GAMES[code]
        state = game([rng.choice([1200, 12000])] * seats, seats)
        # pokerkit would allow bets of the whole pot in FO/8, which is a fixed-limit game.
        play_at_random(state, rng, is_no_limit=code == "NS")
        histories.append(HandHistory.from_game_state(game, state, finishing_stacks=list(state.stacks)))
    path = arena.folder / "dealt.phhs"
    path.write_text(HandHistory.dumps_all(histories))
    verified = arena.run("verify", path)
    assert (verified.returncode, verified.stdout) == (0, f"{HANDS} hands, 0 failed\n")
