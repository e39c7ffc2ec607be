"""Opponents with a fixed habit, to try a bot against: `citadels.bots.habits:Killer`, and so on."""

from collections import Counter
from collections.abc import Sequence

from citadels.bots._greedy import GreedyBot
from citadels.bots._greedy.marks import may_be_a_rival, want
from citadels.bots._greedy.outlook import Outlook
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


class Deducer(Habit):
    """Picks as `greedy` does, and deduces from the draft whom to kill or rob.

    Seats that picked before it hold characters that it was not offered, and seats that picked after
    it hold ones that it passed on.
    """

    def __init__(self) -> None:
        self._offered: set[str] = set()
        self._earlier: set[int] = set()

    def observe(self, view: View, facts: Sequence[SeenFact]) -> None:
        for fact in facts:
            if fact.kind == "round":
                self._offered, self._earlier = set(), set()
            elif fact.kind == "picked" and not self._offered:
                self._earlier.add(fact.seat)

    def choose(self, view: View) -> Move:
        assert view.prompt
        offers = view.prompt.offers
        if view.prompt.kind == "pick" and not self._offered:
            self._offered = {offer.move.character for offer in offers}
        if targets := [offer for offer in offers if offer.move.verb in ("kill", "rob")]:
            outlook = Outlook(view, self.random)
            return outlook.best(targets, lambda offer: self._prize(outlook, offer.move), whim=0.1)
        return super().choose(view)

    def _prize(self, outlook: Outlook, move: Move) -> float:
        """What the move gains from each rival, times the chance that they hold its target."""
        unknown = [c.id for c in outlook.view.cast if may_be_a_rival(outlook, c.id)]
        total = 0.0
        for rival in outlook.rivals:
            earlier = rival.seat in self._earlier
            wants = {
                name: want(outlook, rival, name)
                for name in unknown
                if (name in self._offered) != earlier
            }
            if move.character in wants:
                prize = outlook.danger[rival.seat] if move.verb == "kill" else rival.gold + 0.1
                total += prize * wants[move.character] / sum(wants.values())
        return total
