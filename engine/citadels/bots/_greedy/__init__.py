"""A bot that looks no further than this round, and weighs everything in points."""

from collections.abc import Callable

from citadels.bots._bot import Bot
from citadels.bots._greedy import attacks, building, cards, draft, gathering, marks
from citadels.bots._greedy.outlook import Outlook
from citadels.bots._random import any_move
from citadels.engine import Move, Offer, View

Habit = Callable[[Outlook, list[Offer]], Move | None]
"""Takes the offers of one verb, and chooses one, or none for now."""


def always(outlook: Outlook, offers: list[Offer]) -> Move:
    return offers[0].move


# The first habit that chooses a move decides, so this is also the order of a turn.
HABITS: tuple[tuple[str, Habit], ...] = (
    ("pick", draft.pick),
    ("set_aside", draft.set_aside),
    ("swap_characters", draft.swap_characters),
    # Whatever brings gold or cards comes before the choice between them.
    ("kill", marks.kill),
    ("rob", marks.rob),
    ("bewitch", marks.bewitch),
    ("warrant", marks.warrant),
    ("threaten", marks.threaten),
    ("alms", gathering.alms),
    ("collect_tax", always),
    ("crown", gathering.crown),
    ("spy", cards.spy),
    ("foresee", always),
    ("study", always),
    ("swap_hands", cards.swap_hands),
    ("redraw", cards.redraw),
    ("income", gathering.income_unless_it_will_grow),
    ("navigate", gathering.navigate),
    ("laboratory", cards.laboratory),
    ("draw", gathering.draw),
    ("take_gold", always),
    ("look", cards.look),
    # Spending.
    ("seize", attacks.seize),
    ("build", building.build),
    ("income", gathering.income),
    ("exchange", attacks.exchange),
    ("armory", attacks.armory),
    ("smithy", cards.smithy),
    ("beautify", building.beautify),
    ("museum", cards.museum),
    ("destroy", attacks.destroy),  # last, as it ends a classic turn
    ("end", always),
    # Questions that interrupt a turn.
    ("keep", cards.keep),
    ("take", cards.keep),
    ("give", cards.give),
    ("recover", cards.recover),
    ("confiscate", always),
    ("bribe", marks.bribe),
    ("reveal", marks.reveal),
    ("pass", always),
)


class GreedyBot(Bot):
    """Builds the best city that it can soon afford, and hinders whoever leads."""

    def choose(self, view: View) -> Move:
        assert view.prompt, "The game is over."
        by_verb: dict[str, list[Offer]] = {}
        for offer in view.prompt.offers:
            by_verb.setdefault(offer.move.verb, []).append(offer)
        outlook = Outlook(view, self.random)
        for verb, habit in HABITS:
            if verb in by_verb and (move := habit(outlook, by_verb[verb])):
                return move
        return any_move(view, self.random)
