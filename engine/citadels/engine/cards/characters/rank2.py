"""Rank 2: Thief, Spy, Blackmailer."""

from collections.abc import Iterable, Iterator

from citadels.engine.model.facts import Looked, Marked, Passed, Turned, without
from citadels.engine.model.hooks import DISTRICT_TYPES, Character
from citadels.engine.model.moves import PASS, Blank, Move, Offer, character_offers
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Question, Seat, State
from citadels.engine.rules.gathering import Gather
from citadels.engine.rules.turn import OpenTurn

_WHO = Sentence("cannot_be_named")


def _victims(state: State) -> tuple[str, ...]:
    spared = [mark.characters[0] for mark in state.marks if mark.mark in ("killed", "bewitched")]
    return tuple([c.id for c in state.cast.values() if c.rank >= 3 and c.id not in spared])


class Thief(Character):
    """Names a character, and takes its holder's gold when it is called."""

    id, rank, verbs = "thief", 2, ("rob",)

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return character_offers("rob", _victims(state))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.mark(seat, "robbed", self.id, move.character)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        return None if move.character in _victims(state) else _WHO

    def marked_is_called(self, play: Play, mark: Marked, holder: Seat) -> None:
        if holder.number != mark.seat:
            play.pay(holder, play.state.at(mark.seat), holder.gold, self.id)


class Spy(Character):
    """Sees a hand. For each card of the type he names, takes 1 of its gold and draws a card."""

    id, rank, verbs = "spy", 2, ("spy",)

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        for other in state.others(seat):
            for kind in DISTRICT_TYPES:
                yield Offer(Move("spy", other.number, option=kind))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        other, districts = play.state.at(move.seat), play.state.edition.districts
        matches = sum(districts[card].type == move.option for card in other.hand)
        play.record(Looked(seat.number, other.number, other.hand, matches, self.id, move.option))
        if gold := min(matches, other.gold):
            play.pay(other, seat, gold, self.id)
        play.draw(seat, matches, self.id)


class Blackmailer(Character):
    """Threatens two characters. Each pays half its gold, or risks all of it on the real threat."""

    id, rank, verbs = "blackmailer", 2, ("threaten",)

    def offers(self, state: State, seat: Seat) -> Iterator[Offer]:
        victims = _victims(state)
        for real in victims:
            yield Offer(Move("threaten", character=real), blank=Blank(without(victims, real), 1, 1))

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        play.mark(seat, "threatened", self.id, move.character, *move.items)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        return None if {move.character, *move.items} <= set(_victims(state)) else _WHO

    def diverts_turn(self, play: Play, mark: Marked, holder: Seat) -> bool:
        if holder.number == mark.seat:
            return False
        play.then(Gather(holder.number), Threat(holder.number, mark.seat), OpenTurn())
        return True


class Threat(Question, frozen=True, tag="threat"):
    blackmailer: int

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("bribe"), seat.gold // 2), PASS]

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        if move.verb == "bribe":
            play.pay(seat, play.state.at(self.blackmailer), seat.gold // 2, "bribe")
        else:
            play.record(Passed(seat.number, "threat"))
            play.then(Reveal(self.blackmailer))


class Reveal(Question, frozen=True, tag="reveal"):
    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return [Offer(Move("reveal")), PASS]

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        victim, character = play.state.at(play.state.turn.seat), play.state.turn.character
        if move.verb == "pass":
            play.record(Passed(seat.number, "reveal"))
        elif play.state.really_marked("threatened"):
            play.record(Turned(seat.number, "threatened", character, "real", Blackmailer.id))
            play.pay(victim, seat, victim.gold, Blackmailer.id)
        else:
            play.record(Turned(seat.number, "threatened", character, "decoy", Blackmailer.id))


CARDS = (Thief(), Spy(), Blackmailer())
