"""Rank 6: Merchant, Alchemist, Trader."""

from citadels.engine.model.hooks import TRADE, Character
from citadels.engine.model.play import Play
from citadels.engine.model.state import Seat


class Merchant(Character):
    """Gains 1 gold."""

    id, rank, income_type = "merchant", 6, TRADE

    def turn_opens(self, play: Play, seat: Seat) -> None:
        play.gain(seat, 1, self.id)


class ClassicMerchant(Character):
    """Gains 1 gold as soon as he is revealed."""

    id, rank, income_type = "merchant", 6, TRADE

    def called(self, play: Play, holder: Seat) -> None:
        play.gain(holder, 1, self.id)


class Alchemist(Character):
    """At the end of his turn, gets back the gold that he paid for builds."""

    id, rank = "alchemist", 6

    def turn_ends(self, play: Play, seat: Seat) -> None:
        play.gain(seat, play.state.turn.spent, self.id)


class Trader(Character):
    """Builds any number of trade districts."""

    id, rank, income_type = "trader", 6, TRADE
    unlimited_type = TRADE


CARDS = (Merchant(), Alchemist(), Trader())
