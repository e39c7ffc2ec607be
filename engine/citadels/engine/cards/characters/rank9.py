"""Rank 9: Queen, Artist, Tax Collector."""

from collections.abc import Iterator

from citadels.engine.model.facts import Beautified, GoldMoved
from citadels.engine.model.hooks import Character
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.places import PURSE, TAX
from citadels.engine.model.play import Play
from citadels.engine.model.state import Seat, State
from citadels.engine.rules.rounds import CROWN_RANK


class Queen(Character):
    """Gains 3 gold if she sits beside the seat that revealed rank 4, even a killed one."""

    id, rank = "queen", 9
    min_seats = 5

    def turn_opens(self, play: Play, seat: Seat) -> None:
        state = play.state
        left, *_, right = state.others(seat)
        for character in left.characters + right.characters:
            if character in state.revealed and state.cast[character].rank == CROWN_RANK:
                play.gain(seat, 3, self.id)

    def killed_is_revealed(self, play: Play, killed: Character, holder: Seat) -> None:
        if killed.rank == CROWN_RANK and (seat := play.state.holders().get(self.id)):
            self.turn_opens(play, seat)


class Artist(Character):
    """Beautifies up to two of her districts for 1 gold each. They cost 1 more from then on."""

    id, rank, verbs = "artist", 9, ("beautify",)
    uses = 2

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        for district in seat.city.standing:
            if seat.gold and not district.endswith("+"):
                yield Offer(Move("beautify", district=district), 1)

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.spend(seat, 1, self.id)
        play.record(Beautified(seat.number, move.district, self.id))


class TaxCollector(Character):
    """Held or not, taxes every build but his own by 1 gold. He may collect it all."""

    id, rank, verbs = "tax_collector", 9, ("collect_tax",)

    def any_build(self, play: Play, owner: Seat) -> None:
        turn = play.state.turn
        if owner.gold and (turn.character, turn.seat) != (self.id, owner.number):
            play.record(GoldMoved(PURSE[owner.number], TAX, 1, self.id))

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        if state.tax:
            yield Offer(Move("collect_tax"))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.record(GoldMoved(TAX, PURSE[seat.number], play.state.tax, self.id))


CARDS = (Queen(), Artist(), TaxCollector())
