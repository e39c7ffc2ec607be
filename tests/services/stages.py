"""Games at the stages that tests start from."""

from tests.postgres import sql
from tests.services.callers import ENDED

RATED = {"rated": True, "time_limit": {"seconds": 60}}


async def lobby(host, seats=2, **options):
    return (await host.CreateGame(setup={"seats": seats}, options=options)).game.id


async def duel(host, guest, seed="duel", **options):
    """A running game of two, in which the host, in seat 1, picks first."""
    made = await host.CreateGame(
        setup={"seats": 2, "crown": 1}, options={"start_when_full": True, **options}, seed=seed
    )
    await guest.JoinGame(game_id=made.game.id, invite_code=made.invite_code)
    return made.game.id


async def rated_duel(host, guest):
    return await duel(host, guest, seed="", **RATED)


async def resigned(winner, loser, **options):
    """The quickest game to have a result."""
    game_id = await duel(winner, loser, seed="", **options)
    await loser.Resign(game_id=game_id)
    await winner.until(game_id, has_ended)
    return game_id


async def finished(host, setup=None, seed="finished", **options):
    """A game that bots played to its end, in the host's seat too."""
    setup = setup or {"seats": 4}
    options = {"bots": ["greedy"] * (setup["seats"] - 1), "start_when_full": True, **options}
    game_id = (await host.CreateGame(setup=setup, options=options, seed=seed)).game.id
    await host.LeaveGame(game_id=game_id)
    await host.until(game_id, has_ended)
    return game_id


async def abandoned_duel(host, guest, **options):
    """The quickest game to have started and ended."""
    game_id = await duel(host, guest, **options)
    await guest.LeaveGame(game_id=game_id)
    await host.CancelGame(game_id=game_id)
    return game_id


def has_ended(update):
    return update.game.state == ENDED


def first_move(update):
    return update.view.prompt.offers[0].move


def stored(url):
    """How many events the database holds."""
    return sql(url, "SELECT count(*) FROM events")[0][0]
