"""Games that are a few moves from their end, since thinking about a whole one takes long."""

from tests.services.stages import has_ended

_SIX = ["manor", "castle", "temple", "tavern", "market", "prison"]
LAST_ROUND = {
    "seats": [
        {"gold": 3, "hand": ["palace"], "city": _SIX, "characters": ["king"]},
        {"gold": 3, "hand": ["church"], "city": _SIX, "characters": ["merchant"]},
        {},
        {},
    ],
}
"""Seat 1 moves first, and wins if it builds. Otherwise seat 2 does."""


async def last_round(host, bot="greedy", position=LAST_ROUND, **options):
    options = {"bots": [bot] * 3, "start_when_full": True, **options}
    return (await host.CreateGame(position=position, options=options, seed="last")).game.id


async def throw_away(host, game_id):
    """Seat 1 ends its turn without building. Returns the revision of that mistake."""
    gathered = await host.answer(await host.now(game_id), "take_gold")
    return (await host.answer(gathered, "end")).revision


async def thrown_away(host, **options):
    game_id = await last_round(host, **options)
    mistake = await throw_away(host, game_id)
    await host.until(game_id, has_ended)
    return game_id, mistake
