"""Opponents with a fixed habit, to try a bot against: `citadels.bots.habits:Killer`, and so on."""

from collections import Counter
from collections.abc import Sequence

from citadels.bots._greedy import GreedyBot
from citadels.engine import CHARACTERS, Move, Offer, SeenFact, View


class Habit(GreedyBot):
    """Plays as `greedy` does, except where its habit decides."""

    picks: tuple[int, ...] = ()
    """The ranks that it picks whenever it can, best first."""
    targets: tuple[int, ...] = ()
    """The same for the ranks that it kills, robs or bewitches."""

    def choose(self, view: View) -> Move:
        assert view.prompt
        own = view.secrets[0].characters
        return self.habitual(view.prompt.offers, own) or super().choose(view)

    def habitual(self, offers: Sequence[Offer], own: Sequence[str]) -> Move | None:
        """What the habit chooses for a seat with those characters, if it chooses."""
        for verbs, ranks in ((("pick",), self.picks), (("kill", "rob", "bewitch"), self.targets)):
            moves = {
                CHARACTERS[offer.move.character].rank: offer.move
                for offer in offers
                if offer.move.verb in verbs and offer.move.character not in own
            }
            for rank in ranks:
                if rank in moves:
                    return moves[rank]
        return None


class Killer(Habit):
    """Takes the Assassin, or else the Warlord."""

    picks = (1, 8)


class Robber(Habit):
    """Takes the Thief, or else the Assassin."""

    picks = (2, 1)


class Monarch(Habit):
    """Takes the King, or else the Merchant."""

    picks = (4, 6)


class Hunter(Habit):
    """Takes the Assassin or the Thief, and names what its rivals have played most often."""

    picks = (1, 2)

    def __init__(self) -> None:
        self._played: Counter[int] = Counter()

    def observe(self, view: View, facts: Sequence[SeenFact]) -> None:
        for fact in facts:
            if fact.kind == "revealed" and fact.seat != view.secrets[0].seat:
                self._played[CHARACTERS[fact.cards[0]].rank] += 1
        absent = {character.rank for character in view.cast if character.face_up}
        self.targets = tuple(rank for rank, _ in self._played.most_common() if rank not in absent)
