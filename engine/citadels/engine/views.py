"""The board as each viewer may know it. Every field is copied by name: nothing passes unlisted."""

from msgspec.structs import replace

from citadels.engine.board import (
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
from citadels.engine.decider import offers
from citadels.engine.scoring import hidden_lines, public_lines, total
from citadels.engine.state import Seat, State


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
    return replace(public, prompt=prompt, secrets=(secrets(state, viewer),))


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


def secrets(state: State, seat: int) -> Secrets:
    """What that seat alone knows."""
    own, question = state.at(seat), state.question
    real = {mark.mark: mark.real for mark in state.marks if mark.seat == seat}
    return Secrets(
        seat=seat,
        hand=own.hand,
        characters=own.characters,
        museum=own.museum,
        drawn=question.shown(state, own) if question and question.seat == seat else (),
        points=_seat(state, own).points + total(hidden_lines(state, own)),
        signed_warrant=real.get("warranted", ""),
        real_threat=real.get("threatened", ""),
    )


def _opened(state: State, public: View) -> View:
    everyone = tuple([secrets(state, seat.number) for seat in state.seats])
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
    holders = {c: s.number for s in state.seats for c in s.characters if c in state.revealed}
    cast = {
        name: CharacterView(name, character.rank, name in state.face_up, holders.get(name, 0))
        for name, character in state.cast.items()
    }
    for mark in state.marks:
        for name in mark.characters:
            cast[name] = replace(cast[name], **{mark.mark: True})
    for turned in state.turned:
        field = "turned_warrant" if turned.mark == "warranted" else "turned_threat"
        cast[turned.character] = replace(cast[turned.character], **{field: turned.face})
    return tuple(cast.values())
