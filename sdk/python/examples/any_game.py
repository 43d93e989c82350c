"""Plays any game by its up-cards. It keeps and shows its best cards, which in a low game are the lowest."""

from felt_arena import Action, Bot, Card, Turn, run

LOW_RANKINGS = ("ace-to-five", "deuce-to-seven")


def best_first(turn: Turn, cards: list[Card]) -> list[Card]:
    description = turn.rules.description
    is_low = description is not None and description.rankings[0].name in LOW_RANKINGS
    return sorted(cards, reverse=not is_low)


class AnyGame(Bot):
    def act(self, turn: Turn) -> Action:
        showing = [card for seat in range(len(turn.seats)) for card in turn.up_cards(seat)]
        if showing and best_first(turn, showing)[0] in turn.hole:
            return turn.raise_clamped(turn.pot)
        return turn.check_or_call()

    def discard(self, turn: Turn) -> list[Card]:
        return best_first(turn, turn.down_cards)[-turn.cards_to_choose :]

    def turn_up(self, turn: Turn) -> list[Card]:
        return best_first(turn, turn.down_cards)[: turn.cards_to_choose]


if __name__ == "__main__":
    run(AnyGame())
