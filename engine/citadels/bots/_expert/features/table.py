"""The row for the table, as one seat sees it."""

from functools import lru_cache

from citadels.bots._expert.features.codes import CHARACTER, PROMPT, clipped, names, ranks, scale
from citadels.bots._expert.features.holdings import hand_of, reach, standings
from citadels.bots._expert.features.memory import Memory
from citadels.engine import State
from citadels.engine.model.facts import Marked, Turned

RIVALS = 3
"""How many rivals are described one by one, strongest first."""

_SEATS = scale(3, 4, 5, 6, 7)
_PLACE = scale(1, 2, 3)
_NO_TURN = CHARACTER[""] + bytes(7)


class Viewpoint:
    """One seat's reading of a state."""

    __slots__ = ("everyone", "hand", "memory", "order", "own", "rivals", "seat", "state")

    def __init__(self, state: State, memory: Memory, number: int) -> None:
        self.state, self.memory = state, memory
        self.seat = state.seats[number - 1]
        self.everyone = everyone = standings(state)
        self.own = everyone[number - 1]
        self.hand = hand_of(state, self.seat)
        self.order = _draft_order(len(everyone), memory.first)
        self.rivals = [index for index in range(len(everyone)) if index != number - 1]
        self.rivals.sort(key=lambda index: -everyone[index].strength)

    def row(self) -> bytes:
        state, seat, own, hand, memory = self.state, self.seat, self.own, self.hand, self.memory
        number, count, turn = seat.number, len(state.seats), state.turn
        gold, builds, playing = own.gold + 2, 1, _NO_TURN
        if turn.seat == number:
            income = own.income.get(state.cast[turn.character].income_type, 0)
            due = 0 if turn.income_taken else min(income, 9)
            gold, builds = own.gold + due + 2 * (not turn.gathered), turn.builds_left
            used, spent = turn.character in turn.used, min(turn.spent, 30)
            playing = CHARACTER[turn.character] + bytes(
                (1, turn.gathered, builds, due, used, len(turn.used) - used > 0, spent)
            )
        parts = [
            _SEATS[count],
            names(tuple(state.cast)),
            PROMPT[state.question.kind if state.question else ""],
            playing,
            _PLACE[self.order[number - 1]],
            _PLACE[(number - state.crown) % count],
            ranks(state.face_up),
            ranks(state.revealed),
            ranks(memory.offered[number - 1]),
            ranks(memory.passed[number - 1]),
            names(tuple([name for name in seat.characters if name not in state.revealed])),
            _marks(state.marks, state.turned, number, seat.characters, turn.character),
            memory.habits.row(number),
            own.row,
            own.town.uniques,
            hand.row,
            reach(hand, own.gold, builds, own.lacking),
            reach(hand, gold, builds, own.lacking),
            self._race(),
        ]
        parts += [self.rival_row(index) for index in self.rivals[:RIVALS]]
        if count <= RIVALS:
            parts.append(bytes(len(parts[-1]) * (RIVALS + 1 - count)))
        return b"".join(parts)

    def rival_row(self, index: int) -> bytes:
        state, seat = self.state, self.state.seats[index]
        played = sum([name in state.revealed for name in seat.characters])
        later = self.order[index] > self.order[self.seat.number - 1]
        return self.everyone[index].row + bytes((1, played, later, state.shielded == index + 1))

    def _race(self) -> bytes:
        state, own = self.state, self.own
        points = gold = purses = cards = 0
        lacking = 9
        for index in self.rivals:
            rival = self.everyone[index]
            purses += rival.gold
            if rival.points > points:
                points = rival.points
            if rival.gold > gold:
                gold = rival.gold
            if rival.hand_size > cards:
                cards = rival.hand_size
            if rival.lacking < lacking:
                lacking = rival.lacking
        lead, edge = own.points - points, own.strength - self.everyone[self.rivals[0]].strength
        return clipped(
            lead,
            -lead,
            lead > 0,
            lead > -5,
            edge,
            -edge,
            gold,
            purses // len(self.rivals),
            cards,
            lacking,
            lacking <= 1,
            lacking <= 2,
            bool(state.completed),
            min(state.round, 20),
            min(state.tax, 20),
            len(state.deck) < 4,
            state.edition.gathers_first,
            state.shielded == self.seat.number,
        )


@lru_cache
def _draft_order(seats: int, first: int) -> list[int]:
    return [(number - first) % seats for number in range(1, seats + 1)]


@lru_cache(4096)
def _marks(
    marks: tuple[Marked, ...],
    turned: tuple[Turned, ...],
    number: int,
    own: tuple[str, ...],
    playing: str,
) -> bytes:
    """Whom the markers lie on. Only the seat that laid them knows which is real."""
    stopped = [mark for mark in marks if mark.mark in ("killed", "bewitched")]
    taxed = [mark for mark in marks if mark not in stopped]
    faces = [each.face for each in turned]
    row = b""
    for group in (stopped, taxed):
        marked = tuple(name for mark in group for name in mark.characters)
        laid = any(mark.seat == number for mark in group)
        row += ranks(marked) + bytes((laid, any(name in own for name in marked), playing in marked))
    real = any(mark.seat == number and mark.real and mark.real == playing for mark in marks)
    return row + bytes((real, "real" in faces, "decoy" in faces))
