"""What there is to say about a fact, a prompt or an offer, before any language says it."""

from collections.abc import Iterable

from msgspec import Struct

from citadels.engine.model.board import Place, Prompt, SeenFact, View
from citadels.engine.model.moves import Move, Offer
from citadels.engine.setup.editions import CHARACTERS, DISTRICTS

_LONGEST_DRAW = 3


class Seat(Struct):
    """Stands for the name of whoever sits there."""

    number: int


class Cards(Struct):
    """Stands for a list of cards, or for their number if the viewer may not know them."""

    ids: tuple[str, ...]
    unseen: int


class Phrase(Struct):
    """The subject and traits choose a template, and the values fill its placeholders."""

    subject: str
    traits: set[str]
    values: dict[str, Seat | Cards | int | str]

    def first_fit(self, keys: Iterable[str]) -> str:
        """The first key whose traits all hold."""
        return next((key for key in keys if self.traits.issuperset(key.split())), "any")


class Question(Struct, frozen=True, gc=False):
    """As much of a view as its prompt's sentence needs: little, so that it recurs."""

    kind: str
    seat: int
    district: str
    own: bool
    forced: bool
    player: int = 0
    character: str = ""
    gathered: bool = False
    bewitched: bool = False


class Choice(Struct, frozen=True, gc=False):
    """An offer, with as much of the view as its label needs."""

    move: Move
    price: int
    count: int
    asked: str
    own: bool
    character: str
    setting: tuple[str, ...]


def question(prompt: Prompt, view: View, own: bool) -> Question:
    asked = (prompt.kind, prompt.seat, prompt.district, own, own and len(prompt.offers) == 1)
    if turn := view.turn:
        bewitched = prompt.kind == "gather" and any(
            character.bewitched and character.id == turn.character for character in view.cast
        )
        return Question(*asked, turn.seat, turn.character, turn.gathered, bewitched)
    return Question(*asked)


def choice(offer: Offer, view: View) -> Choice:
    move, prompt = offer.move, view.prompt or Prompt()
    setting: tuple[str, ...] = (view.edition, prompt.kind)
    if move.verb in ("take_gold", "draw") and prompt.seat:
        city = view.seats[prompt.seat - 1].city
        setting += tuple([built.id for built in city if DISTRICTS[built.id].type == "unique"])
        if view.deck_size < _LONGEST_DRAW:
            setting += ("short_deck",)
    return Choice(
        move,
        offer.price,
        offer.blank.min if offer.blank else view.tax if move.verb == "collect_tax" else move.count,
        prompt.district,
        move.seat == prompt.seat,
        view.turn.character if view.turn and move.verb == "income" else "",
        setting,
    )


def of_fact(fact: SeenFact) -> Phrase:
    source, target = fact.source or Place(), fact.target or Place()
    word = "" if fact.detail in CHARACTERS else fact.detail  # a character would pass for a cause
    traits = {fact.cause, word, f"from_{source.zone}", f"to_{target.zone}"} | _true(
        chance=not fact.seat,
        detailed=fact.detail,
        district=fact.cause in DISTRICTS,
        hidden=not fact.cards,
        none=not fact.count,
        own=source.seat == fact.seat,
    )
    return Phrase(
        fact.kind,
        traits,
        {
            "seat": Seat(fact.seat),
            "source": Seat(source.seat),
            "target": Seat(target.seat),
            "count": fact.count,
            "cards": Cards(fact.cards, fact.count),
            "first": Cards(fact.cards[:1], 1),
            "last": Cards(fact.cards[-1:], 1),
            "cause": fact.cause,
            "detail": fact.detail,
        },
    )


def of_question(question: Question) -> Phrase:
    return Phrase(
        question.kind,
        _true(
            own=question.own,
            forced=question.forced,
            gathered=question.gathered,
            bewitched=question.bewitched,
        ),
        {
            "seat": Seat(question.seat),
            "player": Seat(question.player),
            "character": question.character,
            "district": question.district,
        },
    )


def of_choice(choice: Choice) -> Phrase:
    move = choice.move
    traits = {move.option, choice.character, *choice.setting} | _true(
        seat=move.seat, character=move.character, other=move.other_district, own=choice.own
    )
    return Phrase(
        move.verb,
        traits,
        {
            "seat": Seat(move.seat),
            "character": move.character,
            "district": move.district,
            "other": move.other_district,
            "type": CHARACTERS[choice.character].income_type if choice.character else move.option,
            "count": choice.count,
            "price": choice.price,
            "asked": choice.asked,
        },
    )


def _true(**conditions: object) -> set[str]:
    return {trait for trait, holds in conditions.items() if holds}
