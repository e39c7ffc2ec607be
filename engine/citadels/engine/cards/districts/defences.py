"""Unique districts that answer rank 8."""

from collections.abc import Iterable

from citadels.engine.model.facts import CardsMoved, Passed
from citadels.engine.model.hooks import District
from citadels.engine.model.moves import PASS, Move, Offer
from citadels.engine.model.places import CITY, DECK, HAND, TABLE
from citadels.engine.model.play import Play
from citadels.engine.model.state import Question, Seat, State


class GreatWall(District):
    """Rank 8 pays 1 more for the city's other districts."""

    id, cost = "great_wall", 6

    def surcharge(self, district: District) -> int:
        return 0 if district is self else 1


class Keep(District):
    """Is safe from rank 8."""

    id, cost = "keep", 3
    safe_from_rank_eight = True


class ClassicKeep(Keep):
    copies = 2


class Graveyard(District):
    """For 1 gold, its owner takes into hand another district that another seat's Warlord razes."""

    id, cost = "graveyard", 5
    max_in_position = 1

    def intercepts_ruin(self, play: Play, seat: Seat, owner: Seat, district: str) -> bool:
        if not seat.gold or owner.city.standing[district] is self:
            return False
        play.record(CardsMoved(CITY[owner.number], TABLE, (district,), play.state.turn.character))
        play.then(Recover(seat.number))
        return True


class Recover(Question, frozen=True, tag="graveyard"):
    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("recover"), 1), PASS]

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        if move.verb == "recover":
            play.spend(seat, 1, Graveyard.id)
            play.record(CardsMoved(TABLE, HAND[seat.number], play.state.table, Graveyard.id))
        else:
            play.record(Passed(seat.number, Graveyard.id))
            play.record(CardsMoved(TABLE, DECK, play.state.table, Graveyard.id))


CARDS = (GreatWall(), Keep())
