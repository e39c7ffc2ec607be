"""Reading a grid, and checking one of its rows."""

import io
import random
import zipfile

from tests.services.callers import Refused, choose

_NO_NOTICE = "-"
_END_NOTICES = {
    "You won": "won",
    "The game is over: place 2 of 2": "lost",
    "The game has ended with no result": "stopped",
}


def read_grid(text):
    """Each row's cells by column. A grid too wide for the page goes on after a blank line."""
    rows = {}
    for block in text.strip().split("\n\n"):
        columns, *lines = map(str.split, block.splitlines())
        for name, *cells in lines:
            rows.setdefault(name, {}).update(zip(columns, cells, strict=True))
    return rows


async def cells_of(scene, columns):
    """What the scene's method for each column returns, or else the reason of its refusal."""
    return {column: await _cell(getattr(scene, column)) for column in columns}


async def _cell(probe):
    try:
        return str(await probe() or "ok")
    except Refused as refusal:
        # After a restore, a client calls again.
        return await _cell(probe) if refusal.reason == "DATABASE_WENT_BACK" else refusal.reason


async def play_until(holds, game_id, *players):
    """Makes these players' moves, and returns the first update of theirs for which it holds."""
    while True:
        for player in players:
            if holds(update := await player.now(game_id)):
                return update
            if update.view.prompt.offers:
                await player.answer(update, choose(update, random.Random(0)))


async def exported(player):
    """The text of each file in the player's export."""
    data = b"".join([one.chunk async for one in player.ExportPlayer()])
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def end_notices(browser, game_id):
    titles = [one["title"] for one in browser.shown if one["tag"] == game_id]
    return ",".join(_END_NOTICES[one] for one in titles if one in _END_NOTICES) or _NO_NOTICE
