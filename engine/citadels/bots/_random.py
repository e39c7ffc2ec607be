"""The bot that every other should beat."""

from random import Random

from citadels.bots._bot import Bot
from citadels.engine import Move, View, fill


class RandomBot(Bot):
    """Takes any offer, each as likely as another."""

    def choose(self, view: View) -> Move:
        return any_move(view, self.random)


def any_move(view: View, random: Random) -> Move:
    """A legal move, by chance."""
    assert view.prompt, "The game is over."
    offer = random.choice(view.prompt.offers)
    if blank := offer.blank:
        return fill(offer, random.sample(blank.candidates, random.randint(blank.min, blank.max)))
    return offer.move
