"""Who may hold which character in this round, as far as one viewer can tell."""

from collections.abc import Iterator
from itertools import product
from random import Random
from typing import NamedTuple

from citadels.engine.model.board import SeenFact, View
from citadels.engine.model.facts import Picked, SetAside, Swapped
from citadels.engine.setup.editions import EDITIONS

DraftFacts = tuple[Picked | SetAside | Swapped, ...]
"""One way in which a draft may have gone, without the characters that lie face up."""


class Removal(NamedTuple):
    """A character left the draft face down. Its name is empty unless the viewer saw it."""

    seat: int
    picked: bool
    character: str = ""


class Draft:
    """What a viewer has seen of this round's draft."""

    def __init__(self) -> None:
        self.removals: list[Removal] = []
        self._pools: dict[int, frozenset[str]] = {}  # the offers, by the number of earlier removals
        self._swap: SeenFact | None = None

    @classmethod
    def guessed(cls, view: View) -> "Draft":
        """A draft that leads to the view, for a viewer that has not followed the round."""
        assert view.prompt
        draft, prompt, seats = cls(), view.prompt, len(view.seats)
        order = [(view.crown + n - 1) % seats + 1 for n in range(seats if seats > 3 else 2 * seats)]
        known = _holders(view)
        if prompt.kind not in ("pick", "set_aside"):
            order = [*known.values(), *_others_to_call(view, order, known)]
            draft.removals = [Removal(seat, True) for seat in order]
            return draft
        course = [Removal(0, False)]
        for number, seat in enumerate(order, 1):
            course.append(Removal(seat, True))
            if seats == 2 and 1 < number < 4:
                course.append(Removal(seat, False))
            elif seats == number == 3 and EDITIONS[view.edition].sets_aside_between_laps:
                course.append(Removal(0, False))
        due = Removal(prompt.seat, prompt.kind == "pick")
        pasts = [course[:index] for index, removal in enumerate(course) if removal == due]
        own = Removal(view.secrets[0].seat if view.secrets else 0, True)
        draft.removals = next(past for past in pasts if past.count(own) == len(known))
        draft.look(view)
        return draft

    def note(self, fact: SeenFact) -> None:
        if fact.kind == "swapped":
            self._swap = fact
        elif fact.kind == "picked" or (fact.kind, fact.detail) == ("set_aside", "face_down"):
            self.removals.append(Removal(fact.seat, fact.kind == "picked", *fact.cards))

    def look(self, view: View) -> None:
        prompt = view.prompt
        if prompt and prompt.offers and prompt.kind in ("pick", "set_aside"):
            self._pools[len(self.removals)] = frozenset([o.move.character for o in prompt.offers])

    def courses(self, view: View) -> list["Course"]:
        """Each way in which the removed cards may have reached the seats."""
        names = [character.id for character in view.cast if not character.face_up]
        known, unheld = _holders(view), _unheld(view)
        viewer = view.secrets[0].seat if view.secrets else None
        found = []
        for places, swapped in self._routes(len(names)):
            holders, fixed = [0] * len(names), {}
            for place, removal in zip(places, self.removals, strict=True):
                holders[place] = removal.seat * removal.picked or holders[place]
                if removal.character:
                    fixed[place] = removal.character
            if swapped and self._swap:
                given, taken = swapped
                holders[given], holders[taken] = holders[taken], holders[given]
                seen = dict(zip(swapped, self._swap.cards, strict=False))
                if any(fixed.setdefault(place, name) != name for place, name in seen.items()):
                    continue
            allowed = {
                name: [
                    place
                    for place, holder in enumerate(holders)
                    if fixed.get(place, name) == name
                    and (holder == known[name] if name in known else holder != viewer)
                    and not (holder and name in unheld)
                    and self._was_offered_rightly(name, place, len(names))
                ]
                for name in names
            }
            waiting = sorted(allowed.items(), key=lambda pair: -len(pair[1]))
            if _seat_all(waiting, {}, Random(0)):
                found.append(Course(self.removals, places, swapped, waiting))
        return found

    def _routes(self, cards: int) -> Iterator[tuple[list[int], tuple[int, ...]]]:
        """The place in the draft of each removal's card, and the two places that were swapped."""
        removals, direct = self.removals, [*range(len(self.removals))]
        # The seat that is passed a single card may take the one that lies face down instead.
        may_turn_back = len(removals) == cards and not removals[0].picked
        for places in (direct, [*direct[:-1], 0]) if may_turn_back else (direct,):
            if not (self._swap and self._swap.target):
                yield places, ()
                continue
            sides = [
                [p for p, each in zip(places, removals, strict=True) if each[:2] == (seat, True)]
                for seat in (self._swap.seat, self._swap.target.seat)
            ]
            for swapped in product(*sides):
                yield places, swapped

    def _was_offered_rightly(self, name: str, place: int, cards: int) -> bool:
        return all(
            (name in pool) == (place >= gone or (gone == cards - 1 and place == 0))
            for gone, pool in self._pools.items()
        )


class Course(NamedTuple):
    """Where each removal's card came from, and the places at which each character may have been."""

    removals: list[Removal]
    places: list[int]
    swapped: tuple[int, ...]
    allowed: list[tuple[str, list[int]]]

    def sample(self, random: Random) -> DraftFacts:
        at: dict[int, str] = {}
        _seat_all(self.allowed, at, random)
        facts: list[Picked | SetAside | Swapped] = [
            Picked(each.seat, at[place]) if each.picked else SetAside(at[place], seat=each.seat)
            for place, each in zip(self.places, self.removals, strict=True)
        ]
        if self.swapped:
            given, taken = [at[place] for place in self.swapped]
            pickers = {fact.character: fact.seat for fact in facts if isinstance(fact, Picked)}
            facts.append(Swapped(pickers[given], pickers[taken], given, taken, "theater"))
        return tuple(facts)


def _seat_all(waiting: list[tuple[str, list[int]]], at: dict[int, str], random: Random) -> bool:
    """Gives each character one of its places, from the end of the list, and backs up if stuck."""
    if not waiting:
        return True
    name, places = waiting[-1]
    free = [place for place in places if place not in at]
    while free:
        place = free.pop(int(random.random() * len(free)))
        at[place] = name
        if _seat_all(waiting[:-1], at, random):
            return True
        del at[place]
    return False


def _holders(view: View) -> dict[str, int]:
    own = {name: secrets.seat for secrets in view.secrets for name in secrets.characters}
    return {character.id: character.holder for character in view.cast if character.holder} | own


def _unheld(view: View) -> set[str]:
    """The characters that were called, and did not answer."""
    if view.phase == "draft":
        return set()
    playing = view.turn.character if view.turn else ""
    called = next((character.rank for character in view.cast if character.id == playing), 99)
    return {c.id for c in view.cast if c.rank < called and not c.holder and not c.killed}


def _others_to_call(view: View, order: list[int], known: dict[str, int]) -> list[int]:
    """The seats that may still hold a hidden character, once for each."""
    hidden = [seat for seat in order if all(seat != own.seat for own in view.secrets)]
    for seat in known.values():
        if seat in hidden:
            hidden.remove(seat)
    possible = {c.id for c in view.cast if not c.face_up} - known.keys() - _unheld(view)
    return hidden[: len(possible)]
