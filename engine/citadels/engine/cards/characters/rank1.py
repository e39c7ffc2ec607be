"""Rank 1: Assassin, Witch, Magistrate."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from citadels.engine.model.facts import CardsMoved, Marked, Passed, TookOver, Turned, without
from citadels.engine.model.hooks import Character
from citadels.engine.model.moves import PASS, Blank, Move, Offer, character_offers
from citadels.engine.model.places import HAND, TABLE
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Question, Seat, State, Task, Turn
from citadels.engine.rules.building import enter_city
from citadels.engine.rules.gathering import Gather
from citadels.engine.rules.turn import OpenTurn


def _other_characters(state: State) -> tuple[str, ...]:
    return without(tuple(state.cast), state.turn.character)


class Assassin(Character):
    """Kills any other character, which loses its turn and stays hidden."""

    id, rank, verbs = "assassin", 1, ("kill",)
    mark_skips_turn = True

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return character_offers("kill", _other_characters(state))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.mark(seat, "killed", self.id, move.character)


class Witch(Character):
    """Only gathers, then bewitches a character. Its holder only gathers, and she plays its turn."""

    id, rank = "witch", 1
    build_limit = 0

    def turn_begins(self, play: Play, holder: Seat) -> bool:
        play.then(Gather(holder.number), Bewitch(holder.number))
        return True

    def diverts_turn(self, play: Play, mark: Marked, holder: Seat) -> bool:
        play.state.turn = replace(play.state.turn, builds_left=0)
        play.then(Gather(holder.number), TakeOver(mark.seat), OpenTurn())
        return True


class Bewitch(Question, frozen=True, tag="bewitch"):
    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return character_offers("bewitch", _other_characters(state))

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        play.mark(seat, "bewitched", Witch.id, move.character)


class TakeOver(Task, frozen=True, tag="take_over"):
    seat: int

    def run(self, play: Play) -> None:
        character = play.state.cast[play.state.turn.character]
        play.state.turn = Turn(character.id, self.seat, character.build_limit, gathered=True)
        play.record(TookOver(self.seat, character.id, Witch.id))


class Magistrate(Character):
    """Puts warrants on three characters, and may confiscate the signed one's first paid build."""

    id, rank, verbs = "magistrate", 1, ("warrant",)

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        others = _other_characters(state)
        for signed in others:
            decoys = Blank(without(others, signed), 2, 2)
            yield Offer(Move("warrant", character=signed), blank=decoys)

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.mark(seat, "warranted", self.id, move.character, *move.items)

    def intercepts_build(self, play: Play, mark: Marked, district: str, paid: int) -> bool:
        builder = play.state.turn.seat
        if builder == mark.seat:
            return False
        # He is asked about a decoy too, or the question would give the signed warrant away.
        play.record(CardsMoved(HAND[builder], TABLE, (district,), "build"))
        play.then(Warrant(mark.seat, paid))
        return True


class Warrant(Question, frozen=True, tag="warrant"):
    paid: int

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [PASS] if self._obstacle(state, seat) else [Offer(Move("confiscate")), PASS]

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        state, turn = play.state, play.state.turn
        builder, district = state.at(turn.seat), state.table[0]
        if move.verb == "pass":
            play.record(Passed(seat.number, "warrant"))
            enter_city(play, TABLE, builder, district, "build")
        else:
            play.record(Turned(seat.number, "warranted", turn.character, "real", Magistrate.id))
            play.gain(builder, self.paid, Magistrate.id)
            state.turn = replace(turn, spent=turn.spent - self.paid)
            enter_city(play, TABLE, seat, district, Magistrate.id)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        return self._obstacle(state, seat) if move.verb == "confiscate" else None

    def _obstacle(self, state: State, seat: Seat) -> Sentence | None:
        if not state.really_marked("warranted"):
            return Sentence("decoy_warrant")
        if state.table[0] in seat.city.names:
            return Sentence("repeated_district")
        return state.edition.districts[state.table[0]].obstacle(seat)


CARDS = (Assassin(), Witch(), Magistrate())
