"""Ending a game on a moderator's word."""

from functools import partial

from citadels.services.games.registry import Games
from citadels.services.games.stakes import Stakes
from citadels.services.players.acts import OPERATOR, Act, Acts
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.events import Author
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline


async def abort_game(games: Games, acts: Acts, stakes: Stakes, act: Act) -> Outline:
    """Aborts the act's game, unless it is aborted already, or its author has a stake in it.

    The event and the record cannot share a transaction. The record goes first, so that no crash
    leaves an abort without its author.
    """
    table = (await games.get(act.game_id)).table
    await stakes.allow_abort(act.author_id, table.outline)
    if not table.ended:
        await acts.do(act, lambda _: True)
    try:
        return (
            await games.change(act.game_id, partial(_abort, by=author_of(act.author_id)))
        ).table.outline
    except Refusal as refusal:
        if refusal.reason == "GAME_ENDED":
            await acts.withdraw_abort(act.game_id)
        raise


def author_of(moderator: str) -> Author:
    return Author("operator" if moderator == OPERATOR else "moderator", moderator)


def _abort(change: Change, by: Author) -> None:
    if change.table.outline.end_reason != "aborted":
        seating.abort(change, by)
