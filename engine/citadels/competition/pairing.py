"""Who sits with whom in a round. Entrants are numbers here: their places in the standings."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from random import Random

Seating = Sequence[str]  # a table's players from seat 1 on, which starts with the crown

_NEAR = 48  # how many places apart two entrants may be, to trade tables for standing or the crown
_PASSES = 8
_SEARCH_STEPS = 1500
_SEARCH_SWAPS = 400_000  # how many the search may weigh. A count, so that a pairing repeats


def pair(points: Mapping[str, int], seats: int, past: Sequence[Seating]) -> list[tuple[str, ...]]:
    """The next round's tables, the leader's first, for players whose points are given best first.

    They are as few as hold everyone, and their numbers of players differ by at most one. The short
    ones go to the players who have met the fewest filler bots. Then, in order of weight, tables
    have few repeated opponents, close standings, and someone who is due the crown.
    """
    ranked = list(points)
    number = {player: place for place, player in enumerate(ranked)}
    met = [Counter[int]() for _ in ranked]
    crowns, waits, fillers = ([0] * len(ranked) for _ in range(3))
    for table in past:
        present = [(seat, number[player]) for seat, player in enumerate(table) if player in number]
        for seat, one in present:
            crowns[one] += seat == 0
            waits[one] += seat
            fillers[one] += seats - len(table)
        for (_, one), (_, other) in permutations(present, 2):
            met[one][other] += 1

    room = _Room(met, fillers, seats)
    _part_old_opponents(room)
    _search(room)
    _close_ranks(room)
    _spread_crowns(room, crowns, list(points.values()))

    tables = []
    for members in sorted(room.members(), key=min):
        # Whoever has picked latest so far picks earliest now, and on a tie the lower placed.
        order = sorted(members, key=lambda one: (-waits[one], -one))
        order.insert(0, order.pop(order.index(min(order, key=crowns.__getitem__))))
        tables.append(tuple(ranked[one] for one in order))
    return tables


class _Room:
    """Everyone's table, and how many past meetings each would find at every table."""

    def __init__(self, met: Sequence[Counter[int]], fillers: Sequence[int], seats: int) -> None:
        self.size = len(met)
        self.tables = -(-self.size // seats)
        least, larger = divmod(self.size, self.tables)
        self._first_short = larger or self.tables
        self._fillers = fillers
        due_last = sorted(range(self.size), key=lambda one: -fillers[one])
        short = set(due_last[self._first_short * (least + bool(larger)) :])
        places = (t for t in range(self.tables) for _ in range(least + (t < larger)))
        seated = dict(zip(sorted(range(self.size), key=short.__contains__), places, strict=True))
        self.table_of = [seated[one] for one in range(self.size)]
        self._met = met
        self._meetings = [[0] * self.tables for _ in met]
        for one, table in enumerate(self.table_of):
            for other, times in met[one].items():
                self._meetings[other][table] += times

    def repeats_of(self, one: int) -> int:
        return self._meetings[one][self.table_of[one]]

    def may_swap(self, one: int, other: int) -> bool:
        """Whether two entrants are at different tables, and a swap keeps the short tables fair."""
        here, there = self.table_of[one], self.table_of[other]
        alike = (here < self._first_short) == (there < self._first_short)
        return here != there and (alike or self._fillers[one] == self._fillers[other])

    def cost(self, one: int, other: int) -> int:
        """How many more repeats there would be if two entrants at different tables swapped."""
        here, there = self.table_of[one], self.table_of[other]
        ones, others = self._meetings[one], self._meetings[other]
        together = 2 * self._met[one].get(other, 0)
        return ones[there] - ones[here] + others[here] - others[there] - together

    def swap(self, one: int, other: int) -> None:
        here, there = self.table_of[one], self.table_of[other]
        self.move(one, there)
        self.move(other, here)

    def move(self, one: int, table: int) -> None:
        for other, times in self._met[one].items():
            self._meetings[other][self.table_of[one]] -= times
            self._meetings[other][table] += times
        self.table_of[one] = table

    def members(self) -> list[list[int]]:
        members: list[list[int]] = [[] for _ in range(self.tables)]
        for one, table in enumerate(self.table_of):
            members[table].append(one)
        return members

    def elsewhere(self, one: int, reach: int) -> Iterator[int]:
        """The entrants with whom one may swap, nearest in the standings first."""
        for distance in range(1, reach + 1):
            for other in one + distance, one - distance:
                if 0 <= other < self.size and self.may_swap(one, other):
                    yield other


def _part_old_opponents(room: _Room) -> None:
    """Swaps each entrant who has a repeat with the nearest one for whom that removes some."""
    for _ in range(_PASSES):
        swapped = False
        for one in reversed(range(room.size)):  # the leaders move last, if they still must
            if room.repeats_of(one):
                for other in room.elsewhere(one, room.size):
                    if room.cost(one, other) < 0:
                        room.swap(one, other)
                        swapped = True
                        break
        if not swapped:
            return


def _search(room: _Room) -> None:
    """A tabu search for fewer repeats than any one swap gives. It keeps the best that it finds."""
    random, everyone = Random(0), range(room.size)
    repeats = fewest = sum(map(room.repeats_of, everyone)) // 2
    best, weighed = list(room.table_of), 0
    resting_until = [0] * room.size
    for step in range(_SEARCH_STEPS):
        if not fewest or room.tables == 1 or weighed > _SEARCH_SWAPS:
            break
        swaps = [
            (cost, one, other)
            for one in everyone
            if room.repeats_of(one)
            for other in everyone
            if room.may_swap(one, other)
            if (cost := room.cost(one, other)) < fewest - repeats
            or max(resting_until[one], resting_until[other]) <= step
        ]
        weighed += room.size * sum(bool(room.repeats_of(one)) for one in everyone)
        if swaps:
            cheapest = min(swaps)[0]
            _, one, other = random.choice([swap for swap in swaps if swap[0] == cheapest])
            room.swap(one, other)
            for moved in one, other:
                resting_until[moved] = step + random.randint(1, 4)
            repeats += cheapest
            if repeats < fewest:
                best, fewest = list(room.table_of), repeats
    for one, table in enumerate(best):
        room.move(one, table)


def _close_ranks(room: _Room) -> None:
    """Moves the better of two entrants to the better table, wherever that adds no repeat."""
    table_of = room.table_of
    for _ in range(_PASSES):
        swapped = False
        for one in range(room.size):
            for other in range(one + 1, min(one + _NEAR, room.size)):
                lower = table_of[one] > table_of[other]
                if lower and room.may_swap(one, other) and room.cost(one, other) <= 0:
                    room.swap(one, other)
                    swapped = True
        if not swapped:
            return


def _spread_crowns(room: _Room, crowns: Sequence[int], points: Sequence[int]) -> None:
    """Where a table has nobody due the crown, trades one in on equal points and no new repeat."""
    most = sorted(crowns)[room.tables - 1]
    due = Counter(table for one, table in enumerate(room.table_of) if crowns[one] <= most)
    for table in range(room.tables):
        if due[table]:
            continue
        trades = [
            (abs(one - other), one, other)
            for one in range(room.size)
            if room.table_of[one] == table
            for other in room.elsewhere(one, _NEAR)
            if crowns[other] <= most and due[room.table_of[other]] > 1
            if points[one] == points[other] and room.cost(one, other) <= 0
        ]
        if trades:
            _, one, other = min(trades)
            due[room.table_of[other]] -= 1
            due[table] += 1
            room.swap(one, other)
