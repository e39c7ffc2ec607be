"""An event's facts as each viewer may know them. A kind of fact that is not listed is not shown."""

from collections.abc import Iterator

from citadels.engine.history.events import Event
from citadels.engine.model import facts
from citadels.engine.model.board import OPEN, SPECTATOR, Place, SeenFact
from citadels.engine.model.places import HAND, PLACES
from citadels.engine.setup.dealing import Began

_FACE_UP = ("city", "table")


def seen(event: Event, viewer: int) -> tuple[SeenFact, ...]:
    """What a seat, `SPECTATOR` or `OPEN` learns from an event."""
    shown: list[SeenFact] = []
    for fact in event.facts:
        knows = viewer == OPEN or (viewer != SPECTATOR and viewer in _insiders(fact))
        shown += _show(fact, event.seat, knows)
    return tuple(shown)


def insiders(event: Event) -> frozenset[int]:
    """The seats that learn more from an event than a spectator does."""
    return frozenset([seat for fact in event.facts for seat in _insiders(fact)])


def _insiders(fact: facts.Fact) -> list[int]:
    match fact:
        case facts.CardsMoved() if fact.cards and not _face_up(fact):
            return [seat for seat in (PLACES[fact.source].seat, PLACES[fact.target].seat) if seat]
        case facts.Picked():
            return [fact.seat]
        case facts.SetAside() if fact.seat:
            return [fact.seat]
        case facts.Marked() if fact.real:
            return [fact.seat]
        case facts.Swapped():
            return [fact.seat, fact.other]
        case facts.Looked() if fact.hand:
            return [fact.seat, fact.other]
    return []


def _face_up(fact: facts.CardsMoved) -> bool:
    return PLACES[fact.source].zone in _FACE_UP or PLACES[fact.target].zone in _FACE_UP


def _show(fact: facts.Fact, mover: int, knows: bool) -> Iterator[SeenFact]:
    def secret(*cards: str) -> tuple[str, ...]:
        return cards if knows else ()

    match fact:
        case facts.GoldMoved():
            source, target = PLACES[fact.source], PLACES[fact.target]
            seat = target.seat or source.seat
            yield SeenFact("gold", fact.cause, seat, source, target, fact.count)
        case facts.CardsMoved():
            source, target = PLACES[fact.source], PLACES[fact.target]
            seat = mover if source.zone == "city" else target.seat or source.seat
            cards = fact.cards if _face_up(fact) else secret(*fact.cards)
            kind = _kind_of_move(source, target)
            given = "given" if source == Place(target.zone, mover) and kind == "cards" else ""
            yield SeenFact(kind, fact.cause, seat, source, target, len(fact.cards), cards, given)
        case facts.Picked():
            yield SeenFact("picked", "draft", fact.seat, cards=secret(fact.character))
        case facts.Revealed():
            yield SeenFact("revealed", fact.cause, fact.seat, cards=(fact.character,))
        case facts.TurnEnded():
            yield SeenFact("turn_ended", "turn", fact.seat, cards=(fact.character,))
        case facts.SetAside(face_up=True):
            yield SeenFact("set_aside", "draft", cards=(fact.character,), detail="face_up")
        case facts.SetAside():
            cards = secret(fact.character)
            yield SeenFact("set_aside", "draft", fact.seat, cards=cards, detail="face_down")
        case facts.RoundBegan():
            yield SeenFact("round", "round", count=fact.round)
        case facts.Crowned():
            yield SeenFact("crowned", fact.cause, fact.seat)
        case facts.Marked():
            real = fact.real if knows else ""
            yield SeenFact("marked", fact.cause, fact.seat, cards=fact.characters, detail=real)
        case facts.Turned():
            cards = (fact.character,)
            yield SeenFact("turned", fact.cause, fact.seat, cards=cards, detail=fact.face)
        case facts.Shielded():
            yield SeenFact("shielded", fact.cause, fact.seat)
        case facts.Passed():
            yield SeenFact("passed", fact.cause, fact.seat)
        case facts.TookOver():
            yield SeenFact("took_over", fact.cause, fact.seat, cards=(fact.character,))
        case facts.Looked():
            hand, cards = PLACES[HAND[fact.other]], secret(*fact.hand)
            yield SeenFact(
                "looked", fact.cause, fact.seat, hand, None, fact.count, cards, fact.type
            )
        case facts.Swapped():
            other, cards = Place("characters", fact.other), secret(fact.given, fact.taken)
            yield SeenFact("swapped", fact.cause, fact.seat, target=other, cards=cards)
        case facts.Beautified():
            yield SeenFact("beautified", fact.cause, fact.seat, cards=(fact.district,))
        case facts.Completed():
            yield SeenFact("completed", fact.cause, fact.seat)
        case facts.Shuffled():
            yield SeenFact("shuffled", fact.cause, count=len(fact.deck), cards=secret(*fact.deck))
        case facts.Scored(result):
            for score in result.scores:
                yield SeenFact("scored", "score", score.seat, count=score.total)
            for score in result.scores:
                if score.seat in result.winners:
                    yield SeenFact("won", "score", score.seat, count=score.total)
        case Began(position):
            seats, cast = len(position.seats), position.cast
            yield SeenFact("began", fact.cause, count=seats, cards=cast, detail=position.edition)


def _kind_of_move(source: Place, target: Place) -> str:
    if source.zone == "city":
        return "moved" if target.zone == "city" else "destroyed"
    return {"city": "built", "table": "building"}.get(target.zone, "cards")
