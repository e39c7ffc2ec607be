"""Why a move fits no offer. This decides nothing, and uses only what the mover knows."""

from citadels.engine.model.city import plain
from citadels.engine.model.errors import IllegalMove, quoted
from citadels.engine.model.hooks import english
from citadels.engine.model.moves import VERBS, Move, Offer, offer_of
from citadels.engine.model.state import State
from citadels.engine.setup.editions import CHARACTERS, DISTRICTS

_LISTED = 8


def refusal(state: State, seat: int, move: Move, offers: tuple[Offer, ...]) -> IllegalMove:
    question = state.question
    if question is None:
        return IllegalMove("The game is over.", "GAME_ENDED")
    if seat != question.seat:
        return IllegalMove(f"It is seat {question.seat}'s move.", "NOT_YOUR_MOVE")
    if unknown := _unknown_card(move):
        return IllegalMove(f"There is no card {quoted(unknown)}.", "UNKNOWN_CARD")
    if move.verb not in VERBS:
        return IllegalMove(f"There is no move {quoted(move.verb)}. {_instead(move, offers)}")
    if not 0 <= move.seat <= len(state.seats):
        return IllegalMove(f"There is no seat {move.seat}.")
    for card in (move.character, *move.items):
        if card in CHARACTERS and card not in state.cast:
            return IllegalMove(f"The {english(card)} is not in this game's cast.")
    if why := question.why_not(state, state.at(seat), move):
        return IllegalMove(why)
    if (offer := offer_of(move, offers)) and offer.blank:
        return IllegalMove(f'"{offer}" takes {offer.blank}.')
    return IllegalMove(f"{quoted(str(move))} is not on offer. {_instead(move, offers)}")


def _unknown_card(move: Move) -> str:
    for card in (move.character, move.district, move.other_district, *move.items):
        if card and card not in CHARACTERS and plain(card) not in DISTRICTS:
            return card
    return ""


def _instead(move: Move, offers: tuple[Offer, ...]) -> str:
    near = [offer for offer in offers if offer.move.verb == move.verb] or offers
    more = f" and {len(near) - _LISTED} more" if len(near) > _LISTED else ""
    return f"You may: {', '.join(map(str, near[:_LISTED]))}{more}."
