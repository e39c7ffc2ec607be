"""Which district cards may lie in each hidden pile, as far as one viewer can tell.

Each hidden card has a label: the set of cards that it may be. Labels move as the cards do. Where
the viewer did not see which card moved, a sample guesses, so such moves are kept and run again
for each sample.
"""

from collections import Counter, deque
from collections.abc import Iterable
from random import Random

from citadels.engine.model.board import Place, SeenFact, View
from citadels.engine.model.city import plain
from citadels.engine.model.hooks import UNIQUE
from citadels.engine.setup.editions import DISTRICTS, EDITIONS

Label = frozenset[str]
Labels = dict[Place, list[Label]]

DECK = Place("deck")
ANY: Label = frozenset(DISTRICTS)
KEPT_MOVES = 60
"""How many further moves of cards a guess lasts. What is certain is never forgotten."""


class Guess(frozenset[str]):
    """A label that depends on a move that the viewer did not see."""

    __slots__ = ()


class Piles:
    """The labels at some moment, and the moves of cards since."""

    def __init__(self, view: View, drawn: int) -> None:
        """Knows only what the view shows. `drawn` is how many cards the mover has drawn."""
        self._labels = {place: [ANY] * size for place, size in _sizes(view, drawn).items()}
        self._moves: deque[SeenFact] = deque()
        self._sizes = Counter(_sizes(view, drawn))
        for place, cards in _own(view).items():
            self._labels[place] = [frozenset([card]) for card in cards]

    def size(self, place: Place) -> int:
        return self._sizes[place]

    def fits(self, view: View) -> bool:
        """Whether each pile is as large as the view says, as it is unless facts were missed."""
        drawn = self._sizes[Place("drawn", view.prompt.seat)] if view.prompt else 0
        return min(self._sizes.values()) >= 0 and self._sizes == Counter(_sizes(view, drawn))

    def note(self, fact: SeenFact) -> None:
        if fact.source and fact.target and fact.kind != "gold":
            for place, change in ((fact.source, -fact.count), (fact.target, fact.count)):
                if place in self._labels:
                    self._sizes[place] += change
        elif fact.kind not in ("looked", "shuffled"):
            return
        self._moves.append(fact)

    def settle(self) -> None:
        """Runs, once and for all, the moves that need no guess and those that are too old."""
        moves = self._moves
        while moves and (len(moves) > KEPT_MOVES or not _needs_a_guess(self._labels, moves[0])):
            guessed = _needs_a_guess(self._labels, moves[0])
            _run(self._labels, moves.popleft(), Random(0))
            for pile in self._labels.values() if guessed else ():
                _forget_guesses(pile)

    def deal(self, view: View, random: Random) -> dict[Place, tuple[str, ...]]:
        """Cards for every hidden pile, which fit all that the viewer has seen."""
        labels = {place: pile.copy() for place, pile in self._labels.items()}
        for move in self._moves:
            _run(labels, move, random)
        own = _own(view)
        slots = [label for place, pile in labels.items() if place not in own for label in pile]
        shown = [built.id for seat in view.seats for built in seat.city]
        shown += [card for cards in own.values() for card in cards]
        shown += [view.prompt.district] if view.prompt and view.prompt.district else []
        cards = iter(_fill(slots, _unseen(view, shown, random), random))
        return {
            place: own[place] if place in own else tuple([next(cards) for _ in pile])
            for place, pile in labels.items()
        }


def _sizes(view: View, drawn: int) -> dict[Place, int]:
    sizes = {DECK: view.deck_size}
    keeper = view.prompt.seat if view.prompt and view.prompt.kind == "keep" else 0
    for seat in view.seats:
        sizes[Place("hand", seat.seat)] = seat.hand_size
        sizes[Place("drawn", seat.seat)] = drawn if seat.seat == keeper else 0
        sizes[Place("museum", seat.seat)] = sum([built.cards_under for built in seat.city])
    return sizes


def _own(view: View) -> dict[Place, tuple[str, ...]]:
    keeping = view.prompt and view.prompt.kind == "keep"
    return {
        Place(zone, own.seat): cards
        for own in view.secrets
        for zone, cards in (
            ("hand", own.hand),
            ("museum", own.museum),
            ("drawn", own.drawn if keeping else ()),
        )
    }


def _needs_a_guess(labels: Labels, fact: SeenFact) -> bool:
    if fact.kind == "shuffled":
        return len(set(labels[DECK])) > 1
    if fact.cards or not fact.source or fact.source == DECK:
        return False
    pile = labels[fact.source]
    if fact.kind == "looked":
        return len({label for label in pile if len(label) > 1}) > 1
    whole = fact.count == len(pile) and fact.target != DECK
    return bool(fact.count) and not whole and len(set(pile)) > 1


def _run(labels: Labels, fact: SeenFact, random: Random) -> None:
    pile = labels.get(fact.source or DECK, [])
    if _needs_a_guess(labels, fact):
        # A count of one type says nothing against the cards that are known by name.
        names_hold = fact.kind == "looked"
        pile[:] = [
            each if each == ANY or (names_hold and len(each) == 1) else Guess(each) for each in pile
        ]
        random.shuffle(pile)
    if fact.kind == "shuffled":
        return
    if fact.kind == "looked" and not fact.cards:
        if fact.detail:
            _count(pile, fact.detail, fact.count)
        return
    if fact.cards:
        for card in fact.cards if pile else ():
            _take_out(labels, [pile.pop(0)] if fact.source == DECK else pile, card)
        moved = [frozenset([plain(card)]) for card in fact.cards]
    else:
        moved, pile[: fact.count] = pile[: fact.count], []
    if fact.kind == "looked":
        pile += moved
    elif fact.target in labels:
        labels[fact.target] += moved


def _take_out(labels: Labels, pile: list[Label], card: str) -> None:
    """Takes from a pile the label of a card that has been seen to leave it."""

    def misfit(index: int) -> tuple[bool, int, int]:
        label = pile[index]
        doubt = 2 if label == ANY else isinstance(label, Guess)
        return (False, doubt, len(label)) if card in label else (True, -doubt, -len(label))

    label = pile.pop(min(range(len(pile)), key=misfit))
    if card not in label:  # a guess was wrong, and the two cards lie the other way round
        for other in labels.values():
            for index, guess in enumerate(other):
                if isinstance(guess, Guess) and guess == frozenset([card]):
                    other[index] = Guess(label)
                    return


def _count(hand: list[Label], kind: str, count: int) -> None:
    """Narrows a hand's labels to have exactly `count` cards of one type."""
    matching = frozenset([card.id for card in DISTRICTS.values() if card.type == kind])
    fewest = sum([label <= matching for label in hand])
    if not fewest <= count <= sum([not label.isdisjoint(matching) for label in hand]):
        _forget_guesses(hand)
    label_of = Guess if any(isinstance(label, Guess) for label in hand) else frozenset
    count -= sum([label <= matching for label in hand])
    for index, label in enumerate(hand):
        if label & matching and label - matching:
            hand[index] = label_of(label & matching if count > 0 else label - matching)
            count -= 1


def _forget_guesses(pile: list[Label]) -> None:
    pile[:] = [ANY if isinstance(label, Guess) else label for label in pile]


def _unseen(view: View, shown: Iterable[str], random: Random) -> list[str]:
    """The cards of a dealt game that are not among those shown, shuffled."""
    districts = EDITIONS[view.edition].districts.values()
    left = {c.id: c.copies for c in districts if c.type != UNIQUE or c.id in view.uniques}
    for card in shown:
        left[card] -= 1
    cards = [card for card, copies in left.items() for _ in range(copies)]
    cards.sort(key=lambda _: random.random())
    return cards


def _fill(slots: list[Label], unseen: list[str], random: Random) -> list[str]:
    """A card for each label: the certain labels first, and of those the narrowest."""
    cards = [""] * len(slots)
    narrow = [index for index, label in enumerate(slots) if label is not ANY and label != ANY]
    narrow.sort(key=lambda i: (isinstance(slots[i], Guess), len(slots[i]), random.random()))
    for index in narrow:
        label = slots[index]
        if card := next((card for card in unseen if card in label), ""):
            unseen.remove(card)
            cards[index] = card
        elif len(label) == 1 and not isinstance(label, Guess):
            (cards[index],) = label  # a position may hold more copies than the box does
    wanted = cards.count("")
    if wanted != len(unseen):  # a position: its unique districts are listed, and the others not
        basic = [card.id for card in DISTRICTS.values() if card.type != UNIQUE]
        unseen.sort(key=lambda card: card in basic)
        unseen = (unseen + random.choices(basic, k=wanted))[:wanted]
        random.shuffle(unseen)
    return [card or unseen.pop() for card in cards]
