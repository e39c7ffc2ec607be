"""The hooks through which a card changes the game. A card overrides only those that it needs.

Hooks that get a `State` answer a question and change nothing. Those that get a `Play` act.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.sentence import Sentence

if TYPE_CHECKING:
    from citadels.engine.model.facts import Marked
    from citadels.engine.model.play import Play
    from citadels.engine.model.state import Seat, State

DISTRICT_TYPES = NOBLE, RELIGIOUS, TRADE, MILITARY, UNIQUE = (
    "noble",
    "religious",
    "trade",
    "military",
    "unique",
)

_INCOME = (Offer(Move("income")),)


class Tally(NamedTuple):
    """What a district may look at to score: only what is public, since running scores are."""

    types: list[str]
    """One for each district of the city."""
    costs: list[int]
    gold: int
    hand_size: int
    cards_under: int
    crowned: bool


class Card:
    """What characters and districts have in common."""

    id: str
    verbs: tuple[str, ...] = ()
    """The moves that it adds to an open turn."""
    uses: float = 1
    """How many of those it may make in one turn."""

    def __repr__(self) -> str:
        return f"<{Sentence('card_name', card=self.id)}>"

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        """Its moves, while it has a use left."""
        return ()

    def act(self, play: Play, seat: Seat, move: Move) -> None:
        """Carries out one of its offers."""
        raise NotImplementedError

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        """Words for refusing a move with its verb, where there are better ones than the usual."""
        return None

    def payments(self, state: State, seat: Seat, prices: dict[District, int]) -> Iterable[Offer]:
        """Ways to build each of those districts besides gold."""
        return ()

    def pay_with_cards(self, play: Play, seat: Seat, move: Move, price: int) -> int:
        """Hands in the cards of one of its `payments`, and returns the gold that is still due."""
        raise NotImplementedError

    def turn_ends(self, play: Play, seat: Seat) -> None:
        """Acts at the end of an open turn: districts first, then the character."""


class Character(Card):
    """A character card. `seat` is the one that plays it, which is not always its holder."""

    rank: int
    income_type = ""
    income_in_cards = False
    min_seats = 2
    build_limit = 1
    """With 0 it cannot build at all, not even what is outside the limit."""
    unlimited_type = ""
    """The type of district that it builds outside the limit."""
    builds_repeats = False
    must_act = False
    """Whether it has to use its ability before it ends."""
    acts_last = False
    """Whether its ability ends the turn."""
    mark_skips_turn = False
    """Whether a character that it marks is passed over."""

    def called(self, play: Play, holder: Seat) -> None:
        """Acts when its holder reveals it."""

    def turn_begins(self, play: Play, holder: Seat) -> bool:
        """Returns True after setting up a turn of its own kind, in place of the usual one."""
        return False

    def turn_opens(self, play: Play, seat: Seat) -> None:
        """Acts, unasked, when its turn opens."""

    def income_offers(self, amount: int) -> Sequence[Offer]:
        return _INCOME

    def take_income(self, play: Play, seat: Seat, amount: int, move: Move) -> None:
        take = play.draw if self.income_in_cards else play.gain
        take(seat, amount, "income")

    def marked_is_called(self, play: Play, mark: Marked, holder: Seat) -> None:
        """Acts when a character that it marked is revealed, before that character does."""

    def diverts_turn(self, play: Play, mark: Marked, holder: Seat) -> bool:
        """Returns True after setting up another turn for a character that it marked."""
        return False

    def intercepts_build(self, play: Play, mark: Marked, district: str, paid: int) -> bool:
        """Returns True after taking charge of the first paid build of a character it marked."""
        return False

    def any_build(self, play: Play, owner: Seat) -> None:
        """Acts after every build, if it is in the cast."""

    def killed_is_revealed(self, play: Play, killed: Character, holder: Seat) -> None:
        """Acts when a killed character is revealed at the round's end, if it is in the cast."""

    def revealed_dead(self, play: Play, holder: Seat) -> None:
        """Acts when it was killed, and is revealed at the round's end."""


class District(Card):
    """A district card. Its hooks work while it stands in the city of `seat`, unless they say so.

    Of two alike in one city, both score and one takes effect.
    """

    type = UNIQUE
    cost: int
    """With 0 it cannot be built."""
    copies = 1
    size = 1
    """How much it counts towards completing a city."""
    max_in_position: int | None = None
    outside_limit = False
    allows_repeats = False
    safe_from_rank_eight = False
    counts_for_any_income = False
    holds_cards = False
    gathered_gold = 0
    gathered_cards = 0
    kept_cards: float = 0
    """These three raise what gathering gives, to that number."""
    points_in_hand = 0

    def obstacle(self, seat: Seat) -> Sentence | None:
        """Why it cannot enter that seat's city as a build, if it cannot."""
        return None

    def own_payments(self, seat: Seat, price: int, hand: tuple[str, ...]) -> Iterable[Offer]:
        """Ways to build this very district, which is in `hand`, besides gold."""
        return ()

    def discount(self, district: District) -> int:
        return 0

    def surcharge(self, district: District) -> int:
        """What rank 8 pays on top for that district of the same city."""
        return 0

    def draft_ends(self, play: Play, seat: Seat) -> None:
        """Acts between the draft and the calls."""

    def intercepts_ruin(self, play: Play, seat: Seat, owner: Seat, district: str) -> bool:
        """Returns True after taking charge of a district of `owner` that rank 8 destroys."""
        return False

    def scoring_types(self, seat: Seat) -> tuple[str, ...]:
        """The types from which scoring picks the best."""
        return (self.type,)

    def points(self, tally: Tally) -> int:
        """What it scores beyond its cost."""
        return 0
