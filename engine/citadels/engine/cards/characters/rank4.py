"""Rank 4: King, Emperor, Patrician."""

from collections.abc import Iterable, Iterator

from citadels.engine.model.facts import Crowned
from citadels.engine.model.hooks import NOBLE, Character
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.play import Play
from citadels.engine.model.state import Question, Seat, State


class King(Character):
    """His holder takes the crown: when he is called, or at the round's end if he was killed."""

    id, rank, income_type = "king", 4, NOBLE

    def called(self, play: Play, holder: Seat) -> None:
        play.record(Crowned(holder.number, self.id))

    def revealed_dead(self, play: Play, holder: Seat) -> None:
        self.called(play, holder)


class Patrician(King):
    """A King whose income is cards."""

    id = "patrician"
    income_in_cards = True


def _heirs(state: State, seat: Seat) -> list[Seat]:
    return [other for other in state.others(seat) if other.number != state.crown]


class Emperor(Character):
    """Must move the crown to another seat, which pays him 1 gold or a random card."""

    id, rank, income_type, verbs = "emperor", 4, NOBLE, ("crown",)
    min_seats = 3
    must_act = True

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        for heir in _heirs(state, seat):
            fees = [fee for fee, held in (("gold", heir.gold), ("card", heir.hand)) if held]
            for fee in fees or [""]:
                yield Offer(Move("crown", heir.number, option=fee))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        heir = play.state.at(move.seat)
        play.record(Crowned(heir.number, self.id))
        if move.option == "gold":
            play.pay(heir, seat, 1, self.id)
        elif move.option == "card":
            play.take_at_random(seat, heir, self.id)

    def revealed_dead(self, play: Play, holder: Seat) -> None:
        play.then(PassCrown(holder.number))


class PassCrown(Question, frozen=True, tag="crown"):
    """A killed Emperor still moves the crown, for no fee."""

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("crown", heir.number)) for heir in _heirs(state, seat)]

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        play.record(Crowned(move.seat, Emperor.id))


CARDS = (King(), Emperor(), Patrician())
