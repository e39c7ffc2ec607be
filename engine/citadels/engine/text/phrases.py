"""What there is to say about a fact, a prompt or an offer, before any language says it."""

from collections.abc import Iterable

from msgspec import Struct

from citadels.engine.knowledge.terms import terms
from citadels.engine.model.board import Place, Prompt, SeenFact, Terms, View
from citadels.engine.model.moves import Move, Offer
from citadels.engine.setup.editions import CHARACTERS, DISTRICTS


class SeatName(Struct):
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
    values: dict[str, SeatName | Cards | int | str]

    def first_fit(self, keys: Iterable[str]) -> str:
        """The first key whose traits all hold."""
        return next((key for key in keys if self.traits.issuperset(key.split())), "any")


class QuestionSubject(Struct, frozen=True, gc=False):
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
    owes_crown: bool = False
    receiver: int = 0


class Choice(Struct, frozen=True, gc=False):
    """An offer, with as much of the view as its label needs."""

    move: Move
    price: int
    terms: Terms
    count: int
    most: int
    asked: str
    own: bool
    character: str
    setting: tuple[str, ...]


def question(prompt: Prompt, view: View, own: bool) -> QuestionSubject:
    asked = (prompt.kind, prompt.seat, prompt.district, own, own and len(prompt.offers) == 1)
    if turn := view.turn:
        bewitched = prompt.kind == "gather" and any(
            character.bewitched and character.id == turn.character for character in view.cast
        )
        moves = [offer.move for offer in prompt.offers] if own else []
        owes_crown = any(move.verb == "crown" for move in moves)
        receiver = moves[0].seat if moves and prompt.kind == "give" else 0
        playing = (turn.seat, turn.character, turn.gathered)
        return QuestionSubject(*asked, *playing, bewitched, owes_crown, receiver)
    return QuestionSubject(*asked)


def choice(offer: Offer, view: View, known: Terms | None = None) -> Choice:
    move, blank, prompt = offer.move, offer.blank, view.prompt or Prompt()
    return Choice(
        move,
        offer.price,
        known or (terms(offer, view) if view.prompt else Terms()),
        blank.min if blank else 0,
        blank.max if blank else 0,
        prompt.district,
        move.seat == prompt.seat,
        view.turn.character if view.turn and move.verb == "income" else "",
        (view.edition, prompt.kind),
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
            "seat": SeatName(fact.seat),
            "source": SeatName(source.seat),
            "target": SeatName(target.seat),
            "count": fact.count,
            "cards": Cards(fact.cards, fact.count),
            "first": Cards(fact.cards[:1], 1),
            "last": Cards(fact.cards[-1:], 1),
            "cause": fact.cause,
            "detail": fact.detail,
        },
    )


def of_question(question: QuestionSubject) -> Phrase:
    return Phrase(
        question.kind,
        _true(
            own=question.own,
            forced=question.forced,
            gathered=question.gathered,
            bewitched=question.bewitched,
            owes_crown=question.owes_crown,
        ),
        {
            "seat": SeatName(question.seat),
            "player": SeatName(question.player),
            "receiver": SeatName(question.receiver),
            "character": question.character,
            "district": question.district,
        },
    )


def of_choice(choice: Choice) -> Phrase:
    move, told = choice.move, choice.terms
    traits = {move.option, *choice.setting} | _true(
        seat=move.seat,
        character=move.character,
        other=move.other_district,
        own=choice.own,
        pays=choice.price,
        exactly=choice.count == choice.most,
        chooses=told.cards_shown,
        gains_gold=told.gold_gained,
        gains_cards=told.cards_gained,
    )
    return Phrase(
        move.verb,
        traits,
        {
            "seat": SeatName(move.seat),
            "character": move.character,
            "district": move.district,
            "other": move.other_district,
            "type": CHARACTERS[choice.character].income_type if choice.character else move.option,
            "count": choice.count,
            "most": choice.most,
            "price": choice.price,
            "payee": SeatName(told.paid_to),
            "tax": told.tax,
            "risk": told.gold_at_risk,
            "gold": told.gold_gained,
            "cards": told.cards_gained,
            "shown": told.cards_shown,
            "under": told.museum_cards_lost,
            "asked": choice.asked,
        },
    )


def _true(**conditions: object) -> set[str]:
    return {trait for trait, holds in conditions.items() if holds}
