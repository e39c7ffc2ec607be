"""The rules as functions from a state and a move to an event and the state after it."""

from citadels.engine.history.events import RULES_VERSION, Event
from citadels.engine.history.refusals import refusal
from citadels.engine.model.chance import Chance
from citadels.engine.model.moves import Move, Offer, fits
from citadels.engine.model.origins import Position, Setup
from citadels.engine.model.play import Play
from citadels.engine.model.state import State
from citadels.engine.setup.dealing import begin


def start(origin: Setup | Position, chance: Chance) -> tuple[Event, State]:
    """Begins a game, or raises `IllegalSetup`."""
    return _without_a_move(begin(origin, chance))


def offers(state: State) -> tuple[Offer, ...]:
    """Every legal move of `state.seat`. Only that seat may see them."""
    found = state.cached_offers
    if found is None:
        question = state.question
        found = tuple(question.offers(state, state.seats[question.seat - 1])) if question else ()
        state.cached_offers = found
    return found


def decide(state: State, seat: int, move: Move, chance: Chance) -> tuple[Event, State]:
    """Makes a move, or raises `IllegalMove`. The given state stays as it is."""
    state = state.copy()
    return make_move(state, seat, move, chance), state


def make_move(state: State, seat: int, move: Move, chance: Chance) -> Event:
    """Like `decide`, but it changes the given state, unless the move is illegal."""
    question, offered = state.question, state.cached_offers or offers(state)
    if not question or seat != question.seat or not fits(move, offered):
        raise refusal(state, seat, move, offered)
    state.events += 1
    state.steps, state.cached_offers = state.steps[:-1], None
    play = Play(state, chance)
    question.answer(play, state.seats[seat - 1], move)
    play.settle()
    return Event(RULES_VERSION, seat, move, tuple(play.facts), state.turn, state.steps)


def reshuffle(state: State, chance: Chance) -> tuple[Event, State]:
    """Shuffles the deck and changes nothing else, so that a fork's draws are not known."""
    play = Play(state.successor(), chance)
    play.shuffle("fork")
    return _without_a_move(play)


def _without_a_move(play: Play) -> tuple[Event, State]:
    play.settle()
    state = play.state
    return Event(RULES_VERSION, 0, None, tuple(play.facts), state.turn, state.steps), state
