"""A round: the draft, the calls by rank, and its end."""

from collections.abc import Iterable

from citadels.engine.model.facts import Marked, Picked, Revealed, RoundBegan, Scored, SetAside
from citadels.engine.model.hooks import Character
from citadels.engine.model.moves import Move, Offer, character_offers
from citadels.engine.model.play import Play
from citadels.engine.model.state import NO_TURN, Question, Seat, State, Task, Turn
from citadels.engine.rules.gathering import Gather
from citadels.engine.rules.scoring import final_result
from citadels.engine.rules.turn import OpenTurn, open_turn

LAST_ROUND = 100
CROWN_RANK = 4


def begin_draft(play: Play) -> None:
    state = play.state
    seats = len(state.seats)
    face_up = [True] * (len(state.cast) - seats - 2 if seats >= 4 else 0)
    for up in [False, *face_up] if state.edition.face_down_first else [*face_up, False]:
        _set_aside_at_random(play, face_up=up)
    play.then(Pick(state.crown))


def set_aside_candidates(state: State, *, face_up: bool) -> list[str]:
    """The characters from which chance sets one aside."""
    if face_up:
        return sorted([each for each in state.pool if state.cast[each].rank != CROWN_RANK])
    return sorted(state.pool)


def _set_aside_at_random(play: Play, *, face_up: bool) -> None:
    character = play.chance.pick(set_aside_candidates(play.state, face_up=face_up))
    play.record(SetAside(character, face_up))


class Pick(Question, frozen=True, tag="pick"):
    number: int = 1
    """Which pick of the round it is."""

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        pool = state.pool if len(state.pool) > 1 else state.by_rank(state.pool + state.face_down)
        return character_offers("pick", pool)

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        state = play.state
        seats = len(state.seats)
        play.record(Picked(seat.number, move.character))
        if self.number == (seats if seats >= 4 else 2 * seats):
            play.then(CallCharacters(1))
            for owner in state.seats:
                for district in owner.city.effects:
                    district.draft_ends(play, owner)
            return
        play.then(Pick(seat.number % seats + 1, self.number + 1))
        if seats == 2 and self.number > 1:
            play.then(ChooseAside(seat.number))
        elif seats == self.number == 3 and state.edition.sets_aside_between_laps:
            _set_aside_at_random(play, face_up=False)


class ChooseAside(Question, frozen=True, tag="set_aside"):
    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        return character_offers("set_aside", state.pool)

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        play.record(SetAside(move.character, seat=seat.number))


class CallCharacters(Task, frozen=True, tag="call"):
    """Calls the characters from this rank up, until one answers."""

    rank: int

    def run(self, play: Play) -> None:
        state = play.state
        holders = state.holders()
        for name, character in state.cast.items():
            if name in holders and character.rank >= self.rank:
                marks = state.marks_on(name)
                if not (marks and any(state.cast[mark.cause].mark_skips_turn for mark in marks)):
                    play.then(CallCharacters(character.rank + 1))
                    _begin_turn(play, character, holders[name], marks)
                    return
        state.turn = NO_TURN
        play.then(EndRound())
        _reveal_killed(play)


def _begin_turn(play: Play, character: Character, holder: Seat, marks: list[Marked]) -> None:
    state = play.state
    play.record(Revealed(holder.number, character.id, "call"))
    state.turn = Turn(character.id, holder.number, character.build_limit)
    for mark in marks:
        state.cast[mark.cause].marked_is_called(play, mark, holder)
    character.called(play, holder)
    for mark in marks:
        if state.cast[mark.cause].diverts_turn(play, mark, holder):
            return
    if not character.turn_begins(play, holder):
        if state.edition.gathers_first:
            play.then(Gather(holder.number), OpenTurn())
        else:
            open_turn(play)


def _reveal_killed(play: Play) -> None:
    state = play.state
    for holder in state.seats:
        for character in holder.characters:
            killed = state.cast[character]
            if character not in state.revealed and (
                killed.rank == CROWN_RANK or state.edition.reveals_any_killed
            ):
                play.record(Revealed(holder.number, character, "killed"))
                for witness in state.cast.values():
                    witness.killed_is_revealed(play, killed, holder)
                killed.revealed_dead(play, holder)


class EndRound(Task, frozen=True, tag="end_round"):
    def run(self, play: Play) -> None:
        state = play.state
        if state.completed or state.round >= LAST_ROUND:
            play.record(Scored(final_result(state)))
        else:
            play.record(RoundBegan(state.round + 1))
            begin_draft(play)
