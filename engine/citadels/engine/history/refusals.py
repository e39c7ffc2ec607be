"""Why a move fits no offer. This decides nothing, and uses only what the mover knows."""

from citadels.engine.model.city import plain
from citadels.engine.model.errors import IllegalMove
from citadels.engine.model.moves import VERBS, Move, Offer, offer_of, wrong_filling
from citadels.engine.model.sentence import Sentence
from citadels.engine.model.state import State
from citadels.engine.setup.editions import CHARACTERS, DISTRICTS

_LISTED = 8


def refusal(state: State, seat: int, move: Move, offers: tuple[Offer, ...]) -> IllegalMove:
    question = state.question
    if question is None:
        return IllegalMove(Sentence("game_over"), "GAME_ENDED")
    if seat != question.seat:
        return IllegalMove(Sentence("not_your_move", seat=question.seat), "NOT_YOUR_MOVE")
    if unknown := _unknown_card(move):
        return IllegalMove(Sentence("unknown_card", typed=unknown), "UNKNOWN_CARD")
    if move.verb not in VERBS:
        return IllegalMove(
            Sentence("unknown_verb", typed=move.verb, instead=_instead(move, offers))
        )
    if not 0 <= move.seat <= len(state.seats):
        return IllegalMove(Sentence("no_such_seat", seat=move.seat))
    for card in (move.character, *move.items):
        if card in CHARACTERS and card not in state.cast:
            return IllegalMove(Sentence("not_in_cast", card=card))
    if why := question.why_not(state, state.at(seat), move):
        return IllegalMove(why)
    if (offer := offer_of(move, offers)) and offer.blank:
        return wrong_filling(offer, offer.blank)
    return IllegalMove(Sentence("not_on_offer", move=str(move), instead=_instead(move, offers)))


def _unknown_card(move: Move) -> str:
    for card in (move.character, move.district, move.other_district, *move.items):
        if card and card not in CHARACTERS and plain(card) not in DISTRICTS:
            return card
    return ""


def _instead(move: Move, offers: tuple[Offer, ...]) -> Sentence:
    near = [offer for offer in offers if offer.move.verb == move.verb] or offers
    listed = tuple(map(str, near[:_LISTED]))
    if len(near) > _LISTED:
        return Sentence("you_may_and_more", offers=listed, more=len(near) - _LISTED)
    return Sentence("you_may", offers=listed)
