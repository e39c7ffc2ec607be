"""The part of a state that a view shows."""

from collections.abc import Mapping
from random import Random

from citadels.engine.model.board import View
from citadels.engine.model.city import City
from citadels.engine.model.facts import Mark, Marked, Turned
from citadels.engine.model.state import Seat, State
from citadels.engine.rules.scoring import public_lines, total
from citadels.engine.setup.editions import EDITIONS

_RANK_THAT_LAYS: dict[Mark, int] = {
    "killed": 1,
    "bewitched": 1,
    "warranted": 1,
    "robbed": 2,
    "threatened": 2,
}


def public_state(view: View, built: Mapping[int, tuple[str, ...]]) -> State:
    """A state with no hidden cards, characters or markers yet.

    `built` is what each city has gained in this round, as far as the viewer has followed it.
    """
    edition = EDITIONS[view.edition]
    seats = [
        Seat(
            seat.seat,
            seat.gold,
            ("",) * seat.hand_size,
            City(edition, tuple([each.id + "+" * each.beautified for each in seat.city])),
            ("",) * sum([each.cards_under for each in seat.city]),
            built=built.get(seat.seat, ()),
        )
        for seat in view.seats
    ]
    state = State(
        edition=edition,
        cast={character.id: edition.characters[character.id] for character in view.cast},
        uniques=view.uniques,
        city_size=view.city_size,
        seats=seats,
        deck=(),
        crown=view.crown,
        tax=view.tax,
        round=view.round,
        table=(view.prompt.district,) if view.prompt and view.prompt.district else (),
        pool=tuple([character.id for character in view.cast if not character.face_up]),
        face_up=tuple([character.id for character in view.cast if character.face_up]),
        revealed=tuple([character.id for character in view.cast if character.holder]),
        shielded=sum([seat.seat for seat in view.seats if seat.shielded]),
    )
    # The points tell the rest. A complete city adds 2 or, if it was the first, 4. The classic
    # Haunted Quarter loses the 3 for all five types in the round in which it is built.
    bonuses = {}
    for seat, shown in zip(seats, view.seats, strict=True):
        bonus = shown.points - total(public_lines(state, seat))
        if bonus % 2:
            seat.built, bonus = ("haunted_quarter",), bonus + 3
        if shown.complete:
            bonuses[seat.number] = bonus
    state.completed = tuple(sorted(bonuses, key=lambda number: -bonuses[number]))
    return state


def markers(view: View, random: Random) -> tuple[tuple[Marked, ...], tuple[Turned, ...]]:
    """The markers on the cast. Chance says which is real, where the viewer does not know."""
    marks, turned = [], []
    own = view.secrets[0] if view.secrets else None
    for kind, rank in _RANK_THAT_LAYS.items():
        marked = [character for character in view.cast if getattr(character, kind)]
        if not marked:
            continue
        cause = view.cast[rank - 1]
        seat = view.cast[0].holder if cause.bewitched else cause.holder
        real = ""
        if len(marked) > 1:
            warrant = kind == "warranted"
            faces = {c.id: c.turned_warrant if warrant else c.turned_threat for c in marked}
            turned += [
                Turned(seat, kind, name, "real" if face == "real" else "decoy", cause.id)
                for name, face in faces.items()
                if face
            ]
            known = (own.signed_warrant if warrant else own.real_threat) if own else ""
            shown = [name for name, face in faces.items() if face == "real"]
            real = known or random.choice(shown or [name for name in faces if not faces[name]])
        marks.append(Marked(seat, kind, tuple([c.id for c in marked]), cause.id, real))
    return tuple(marks), tuple(turned)
