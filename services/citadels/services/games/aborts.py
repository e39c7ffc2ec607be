"""Ending a game on a moderator's word."""

from citadels.services.games.registry import Games
from citadels.services.players.acts import Act, Acts
from citadels.tables import seating
from citadels.tables.change import Change
from citadels.tables.refusal import Refusal
from citadels.tables.table import Outline


async def abort_game(games: Games, acts: Acts, act: Act) -> Outline:
    """Aborts the act's game, unless it is aborted already, or its author could dodge a loss so.

    The event and the record cannot share a transaction. The record goes first, so that no crash
    leaves an abort without its author.
    """
    table = (await games.get(act.game_id)).table
    outline = table.outline
    if outline.rated and outline.state == "running" and outline.seat_of(act.author_id):
        raise Refusal("RATED_GAME", "rated_not_aborted")
    if not table.ended:
        await acts.do(act, lambda _: True)
    try:
        return (await games.change(act.game_id, _abort)).table.outline
    except Refusal as refusal:
        if refusal.reason == "GAME_ENDED":
            await acts.withdraw_abort(act.game_id)
        raise


def _abort(change: Change) -> None:
    if change.table.outline.end_reason != "aborted":
        seating.abort(change)
