"""The rules as pure functions: each returns an event and the state after it."""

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
    return _conclude(begin(origin, chance))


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
    question = state.question
    if not question or seat != question.seat or not fits(move, offers(state)):
        raise refusal(state, seat, move, offers(state))
    state = state.successor()
    state.steps = state.steps[:-1]
    play = Play(state, chance)
    question.answer(play, state.seats[seat - 1], move)
    return _conclude(play, seat, move)


def reshuffle(state: State, chance: Chance) -> tuple[Event, State]:
    """Shuffles the deck and changes nothing else, so that a fork's draws are not known."""
    play = Play(state.successor(), chance)
    play.shuffle("fork")
    return _conclude(play)


def _conclude(play: Play, seat: int = 0, move: Move | None = None) -> tuple[Event, State]:
    play.settle()
    state = play.state
    return Event(RULES_VERSION, seat, move, tuple(play.facts), state.turn, state.steps), state
