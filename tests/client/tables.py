"""Games that the client's and the command's tests begin from."""

from citadels.v1.setup_pb2 import Setup
from citadels.v1.table_pb2 import TableOptions


async def against_a_bot(client, name="Ada", **options):
    """The first update of a two-seat game in which the first move is the client's."""
    await client.create_player(name)
    table = TableOptions(bots=["greedy"], start_when_full=True, **options)
    created = await client.create_game(Setup(seats=2, crown=1), table, seed="test")
    return (await client.get_game(created.game.id)).update


async def answer(client, update):
    """Takes the first offer, if the update has any."""
    for offer in update.view.prompt.offers[:1]:
        await client.make_move(update, offer.move, offer.blank.candidates[: offer.blank.min])


async def finished(client, name="Ada", **options):
    """The last update of a game whose bots played it out after the client left."""
    game_id = (await against_a_bot(client, name, **options)).game_id
    await client.leave_game(game_id)
    return [update async for update in client.watch_game(game_id)][-1]
