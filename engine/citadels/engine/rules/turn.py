"""An open turn. It names no card: all that a card adds comes through its hooks."""

from collections.abc import Iterable

from msgspec.structs import replace

from citadels.engine.model.facts import TurnEnded
from citadels.engine.model.hooks import Card, Character
from citadels.engine.model.moves import Move, Offer
from citadels.engine.model.play import Play
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import Question, Seat, State, Task
from citadels.engine.rules.building import build, build_offers, why_not_build, within_limit
from citadels.engine.rules.gathering import gather, gathering_offers

_END = Offer(Move("end"), ends_turn=True)


class OpenTurn(Task, frozen=True, tag="open_turn"):
    def run(self, play: Play) -> None:
        open_turn(play)


def open_turn(play: Play) -> None:
    state, turn = play.state, play.state.turn
    play.then(TakeTurn(turn.seat))
    state.cast[turn.character].turn_opens(play, state.seats[turn.seat - 1])


class TakeTurn(Question, frozen=True, tag="turn"):
    """The seat does what it likes, in any order, until it ends its turn."""

    def offers(self, state: State, seat: Seat) -> Iterable[Offer]:
        turn = state.turn
        character = state.cast[turn.character]
        if turn.gathered:
            offers = build_offers(state, seat, within_limit(state, seat, character), seat.hand)
        else:
            offers = [*gathering_offers(state)]
        if not turn.income_taken and (amount := seat.city.income.get(character.income_type)):
            offers += character.income_offers(amount)
        for card in (character, *seat.city.effects):
            if card.verbs and (not turn.used or turn.used.count(card.id) < card.uses):
                offers += card.offers(state, seat)
        if turn.gathered and (not character.must_act or character.id in turn.used):
            offers.append(_END)
        return offers

    def answer(self, play: Play, seat: Seat, move: Move) -> None:
        state, verb = play.state, move.verb
        character = state.cast[state.turn.character]
        if verb == "end":
            end_turn(play)
            return
        play.then(EndTurn() if character.acts_last and verb in character.verbs else self)
        if verb in ("take_gold", "draw"):
            gather(play, seat, move)
        elif verb == "build":
            build(play, seat, move)
        elif verb == "income":
            state.turn = replace(state.turn, income_taken=True)
            character.take_income(play, seat, seat.city.income[character.income_type], move)
        elif card := _card_for(verb, character, seat):
            play.use(card)
            card.act(play, seat, move)

    def why_not(self, state: State, seat: Seat, move: Move) -> Sentence | None:
        turn = state.turn
        character = state.cast[turn.character]
        match move.verb:
            case "take_gold" | "draw" if turn.gathered:
                return Sentence("already_gathered")
            case "draw" if not state.deck:
                return Sentence("deck_empty")
            case "build" | "end" if not turn.gathered:
                return Sentence(
                    "gather_before_end" if move.verb == "end" else "gather_before_build"
                )
            case "end" if character.must_act and character.id not in turn.used:
                return Sentence("must_act", card=character.id, verb=character.verbs[0])
            case "build" if not character.build_limit:
                return Sentence("cannot_build", card=character.id)
            case "build" if move.district not in seat.hand:
                return Sentence("not_in_hand")
            case "build" if move.district not in within_limit(state, seat, character):
                return Sentence("no_build_left")
            case "build":
                return why_not_build(state, seat, move)
            case "income" if not character.income_type:
                return Sentence("no_income", card=character.id)
            case "income" if turn.income_taken:
                return Sentence("income_taken")
            case "income" if not seat.city.income[character.income_type]:
                return Sentence("no_district_of_type", type=character.income_type)
            case "income" | "take_gold" | "draw" | "end":
                return None
        card = _card_for(move.verb, character, seat)
        if card is None:
            return Sentence("no_card_for_verb", card=character.id, verb=move.verb)
        if turn.used.count(card.id) >= card.uses:
            return Sentence("already_used", card=card.id)
        return card.why_not(state, seat, move)


class EndTurn(Task, frozen=True, tag="end_turn"):
    def run(self, play: Play) -> None:
        end_turn(play)


def end_turn(play: Play) -> None:
    turn = play.state.turn
    seat = play.state.seats[turn.seat - 1]
    for card in (*seat.city.effects, play.state.cast[turn.character]):
        card.turn_ends(play, seat)
    play.record(TurnEnded(turn.seat, turn.character))


def _card_for(verb: str, character: Character, seat: Seat) -> Card | None:
    for card in (character, *seat.city.effects):
        if verb in card.verbs:
            return card
    return None
