"""Rank 3: Magician, Wizard, Seer."""

from collections.abc import Iterable, Iterator

from citadels.engine.model.facts import Looked
from citadels.engine.model.hooks import Character
from citadels.engine.model.moves import Blank, Move, Offer
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Question, Seat, State
from citadels.engine.rules.building import build, build_offers, why_not_build


class Magician(Character):
    """Swaps hands with another seat, or discards cards and draws as many."""

    id, rank, verbs = "magician", 3, ("swap_hands", "redraw")

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        for other in state.others(seat):
            yield Offer(Move("swap_hands", other.number))
        if seat.hand:
            yield Offer(Move("redraw"), blank=Blank(seat.hand, 1, len(seat.hand)))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        if move.verb == "redraw":
            play.discard(seat, move.items, self.id)
            play.draw(seat, len(move.items), self.id)
        else:
            other = play.state.at(move.seat)
            theirs = other.hand
            play.hand_over(seat, other, seat.hand, self.id)
            play.hand_over(other, seat, theirs, self.id)


class Wizard(Character):
    """Looks at a hand and takes a card, or builds it outside his limit. May repeat names."""

    id, rank, verbs = "wizard", 3, ("look",)
    builds_repeats = True

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("look", other.number)) for other in state.others(seat) if other.hand]

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        hand = play.state.at(move.seat).hand
        play.record(Looked(seat.number, move.seat, hand, len(hand), self.id))
        play.then(Take(seat.number, move.seat))


class Take(Question, frozen=True, tag="take"):
    other: int

    def shown(self, state: State, seat: Seat) -> tuple[str, ...]:
        return state.at(self.other).hand

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        for card in dict.fromkeys(self.shown(state, seat)):
            yield Offer(Move("take", district=card))
            yield from build_offers(state, seat, (card,), (*seat.hand, card))

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        play.hand_over(play.state.at(self.other), seat, (move.district,), Wizard.id)
        if move.verb == "build":
            build(play, seat, move, counted=False)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        at_hand = move.verb == "build" and move.district in self.shown(state, seat)
        return why_not_build(state, seat, move) if at_hand else None


class Seer(Character):
    """Takes a random card from every other hand, then gives each one back. Builds up to 2."""

    id, rank, verbs = "seer", 3, ("foresee",)
    build_limit = 2

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        if any(other.hand for other in state.others(seat)):
            yield Offer(Move("foresee"))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        others = [other for other in play.state.others(seat) if other.hand]
        for other in others:
            play.take_at_random(seat, other, self.id)
        play.then(*(Give(seat.number, other.number) for other in others))


class Give(Question, frozen=True, tag="give"):
    other: int

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("give", self.other, district=card)) for card in dict.fromkeys(seat.hand)]

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        play.hand_over(seat, play.state.at(self.other), (move.district,), Seer.id)


CARDS = (Magician(), Wizard(), Seer())
