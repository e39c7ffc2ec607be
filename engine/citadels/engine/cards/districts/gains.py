"""Unique districts that bring more gold or cards, unasked."""

from math import inf

from citadels.engine.model.hooks import District
from citadels.engine.model.play import Play
from citadels.engine.model.state import Seat


class GoldMine(District):
    """Gathering gold gives 3."""

    id, cost = "gold_mine", 6
    gathered_gold = 3


class Library(District):
    """Gathering cards keeps them all."""

    id, cost = "library", 6
    kept_cards = inf


class ClassicLibrary(Library):
    """Gathering cards keeps 2."""

    kept_cards = 2


class Observatory(District):
    """Gathering cards shows 3."""

    id, cost = "observatory", 4
    gathered_cards = 3


class ClassicObservatory(Observatory):
    cost = 5


class Park(District):
    """Gives 2 cards at the end of a turn that ends with none."""

    id, cost = "park", 6

    def turn_ends(self, play: Play, seat: Seat) -> None:
        if not seat.hand:
            play.draw(seat, 2, self.id)


class PoorHouse(District):
    """Gives 1 gold at the end of a turn that ends with none."""

    id, cost = "poor_house", 4

    def turn_ends(self, play: Play, seat: Seat) -> None:
        if not seat.gold:
            play.gain(seat, 1, self.id)


class SchoolOfMagic(District):
    """Counts for the income of any character that has one."""

    id, cost = "school_of_magic", 6
    counts_for_any_income = True


CARDS = (GoldMine(), Library(), Observatory(), PoorHouse(), Park(), SchoolOfMagic())
