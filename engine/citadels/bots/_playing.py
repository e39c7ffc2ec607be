"""A whole game between bots."""

from collections.abc import Sequence

from citadels.bots._bot import Bot
from citadels.engine import Event, Game, State, evolve, seen, view


def play(game: Game, bots: Sequence[Bot]) -> Game:
    """Plays the game to its end, with a bot for each seat in order, and returns it.

    Each bot observes every event, from the game's first.
    """
    observers = [(seat, bot) for seat, bot in enumerate(bots, 1) if bot.observes]

    def show(event: Event, state: State) -> None:
        for seat, bot in observers:
            bot.observe(view(state, seat), seen(event, seat))

    state = None
    for event in game.events if observers else ():
        state = evolve(state, event)
        show(event, state)
    while seat := game.seat:
        event = game.play(bots[seat - 1].choose(game.view(seat)))
        show(event, game.state)
    return game
