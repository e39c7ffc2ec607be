"""The board as each viewer may know it. Every field is copied by name: nothing passes unlisted."""

from functools import lru_cache

from msgspec.structs import replace

from citadels.engine.history.decider import offers
from citadels.engine.model.board import (
    OPEN,
    SPECTATOR,
    Built,
    CharacterView,
    Prompt,
    SeatView,
    Secrets,
    TurnView,
    View,
)
from citadels.engine.model.facts import Marked, Turned
from citadels.engine.model.hooks import Character
from citadels.engine.model.state import Seat, State
from citadels.engine.rules.scoring import hidden_points, public_lines, total


def view(state: State, viewer: int) -> View:
    """The board for a seat, `SPECTATOR` or `OPEN`. Once the game is over, all see everything."""
    public = public_view(state)
    if viewer == SPECTATOR or state.over:
        return public
    prompt = public.prompt
    if prompt and viewer in (OPEN, prompt.seat):
        prompt = replace(prompt, offers=offers(state))
    if viewer == OPEN:
        return replace(_opened(state, public), prompt=prompt)
    return replace(
        public, prompt=prompt, secrets=(secrets(state, public.seats[state.at(viewer).number - 1]),)
    )


def public_view(state: State) -> View:
    """What everyone knows. A seat's view adds its `secrets`, and the offers if it must move."""
    turn, question = state.turn, state.question
    public = View(
        edition=state.edition.id,
        round=state.round,
        phase="over" if state.over else "calls" if state.revealed else "draft",
        crown=state.crown,
        deck_size=len(state.deck),
        tax=state.tax,
        city_size=state.city_size,
        cast=_cast(state),
        uniques=state.uniques,
        seats=tuple([_seat(state, seat) for seat in state.seats]),
        turn=TurnView(turn.character, turn.seat, turn.gathered, turn.builds_left, turn.income_taken)
        if turn.character
        else None,
        prompt=Prompt(question.seat, question.kind, district="".join(state.table))
        if question
        else None,
        result=state.result,
    )
    return _opened(state, public) if state.over else public


def secrets(state: State, shown: SeatView) -> Secrets:
    """What a seat alone knows, given what everyone knows of it."""
    seat = shown.seat
    own, question = state.seats[seat - 1], state.question
    real: dict[str, str] = {}
    for mark in state.marks:
        if mark.seat == seat:
            real[mark.mark] = mark.real
    return Secrets(
        seat=seat,
        hand=own.hand,
        characters=own.characters,
        museum=own.museum,
        drawn=question.shown(state, own) if question and question.seat == seat else (),
        points=shown.points + hidden_points(state.edition, own.hand),
        signed_warrant=real.get("warranted", ""),
        real_threat=real.get("threatened", ""),
    )


def _opened(state: State, public: View) -> View:
    everyone = tuple([secrets(state, seat) for seat in public.seats])
    return replace(public, secrets=everyone, deck=state.deck)


def _seat(state: State, seat: Seat) -> SeatView:
    # Most moves change one seat, so the others' views, whose points are dear, are used again.
    number = seat.number
    shown = tuple([each for each in seat.characters if each in state.revealed])
    counts = (seat.gold, len(seat.hand), len(seat.museum), seat.built)
    key = (counts, shown, state.completed, state.crown == number, state.shielded == number)
    last = seat.city.last_view
    if last is None or last[0] != key:
        seat.city.last_view = last = (key, _describe(state, seat, shown))
    return last[1]


def _describe(state: State, seat: Seat, shown: tuple[str, ...]) -> SeatView:
    city = []
    for district, card in zip(seat.city.districts, seat.city.cards, strict=True):
        beautified = district != card.id
        under = len(seat.museum) if card.holds_cards else 0
        city.append(Built(card.id, beautified, card.cost + beautified, under))
    return SeatView(
        seat=seat.number,
        gold=seat.gold,
        hand_size=len(seat.hand),
        city=tuple(city),
        complete=seat.number in state.completed,
        points=total(public_lines(state, seat)),
        characters=shown,
        shielded=seat.number == state.shielded,
        city_count=seat.city.size,
    )


def _cast(state: State) -> tuple[CharacterView, ...]:
    revealed = state.revealed
    holders = [(c, s.number) for s in state.seats for c in s.characters if c in revealed]
    return _cast_of((*state.cast.values(),), state.face_up, (*holders,), state.marks, state.turned)


@lru_cache(16_384)  # most moves change none of this
def _cast_of(
    characters: tuple[Character, ...],
    face_up: tuple[str, ...],
    holders: tuple[tuple[str, int], ...],
    marks: tuple[Marked, ...],
    all_turned: tuple[Turned, ...],
) -> tuple[CharacterView, ...]:
    held = dict(holders)
    cast = {
        c.id: CharacterView(c.id, c.rank, c.id in face_up, held.get(c.id, 0)) for c in characters
    }
    for mark in marks:
        for name in mark.characters:
            cast[name] = replace(cast[name], **{mark.mark: True})
    for turned in all_turned:
        field = "turned_warrant" if turned.mark == "warranted" else "turned_threat"
        cast[turned.character] = replace(cast[turned.character], **{field: turned.face})
    return tuple(cast.values())
