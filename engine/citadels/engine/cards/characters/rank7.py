"""Rank 7: Architect, Navigator, Scholar."""

from collections.abc import Iterator

from citadels.engine.model.hooks import Character
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.play import Play
from citadels.engine.model.state import Seat, State, Task
from citadels.engine.rules.gathering import draw_and_keep


class Architect(Character):
    """Gains 2 cards. Builds up to 3."""

    id, rank = "architect", 7
    build_limit = 3

    def turn_opens(self, play: Play, seat: Seat) -> None:
        play.draw(seat, 2, self.id)


class Navigator(Character):
    """Gains 4 gold or 4 cards. Cannot build."""

    id, rank, verbs = "navigator", 7, ("navigate",)
    build_limit = 0
    amount = 4

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        yield Offer(Move("navigate", option="gold"))
        if state.deck:
            yield Offer(Move("navigate", option="cards"))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        if move.option == "gold":
            play.gain(seat, self.amount, self.id)
        else:
            play.draw(seat, self.amount, self.id)


class Scholar(Character):
    """Draws 7 cards, keeps one and shuffles the rest into the deck. Builds up to 2."""

    id, rank, verbs = "scholar", 7, ("study",)
    build_limit = 2
    shown = 7

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        if state.deck:
            yield Offer(Move("study"))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.then(Shuffle(self.id))
        draw_and_keep(play, seat, self.shown, 1, self.id)


class Shuffle(Task, frozen=True, tag="shuffle"):
    cause: str

    def run(self, play: Play) -> None:
        play.shuffle(self.cause)


CARDS = (Architect(), Navigator(), Scholar())
