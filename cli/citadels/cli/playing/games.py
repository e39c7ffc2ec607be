"""`citadels games`"""

import math
from contextlib import aclosing
from datetime import timedelta
from functools import partial
from typing import Annotated

import typer

from citadels.cli.lists import first, local_time, print_list
from citadels.cli.options import Json, Limit, Mine, State
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.ratings import rating_change
from citadels.cli.terminal.screen import print_rows, say
from citadels.client import Client
from citadels.v1.feed_pb2 import PlayerGame
from citadels.v1.table_pb2 import GAME_STATE_ENDED, GAME_STATE_OPEN, EndReason, Game, GameState

_COLUMNS = "Created", "Edition", "State", "Seats"
_MARKS = {
    "private": "private",
    "rated": "rated",
    "voided": "voided",
    "imported": "imported",
    "chosen_seed": "chosen seed",
    "from_position": "from a position",
}


@client_command
async def games(
    session: Session,
    state: State = None,
    mine: Mine = False,
    my_move: Annotated[bool, typer.Option("--my-move", help="Only those waiting for you.")] = False,
    player: Annotated[
        str, typer.Option(help="Only this player's public games.", metavar="ID", show_default=False)
    ] = "",
    bot: Annotated[
        str,
        typer.Option(help="Only this bot's ended public games.", metavar="ID", show_default=False),
    ] = "",
    limit: Limit = 20,
    json: Json = False,
) -> None:
    """List games, newest first. Of your own, those that wait for you come first."""
    async with session.as_player_if_known() as client:
        if mine or my_move:
            session.require_player(client)
        if (mine or my_move) and not (json or player or bot):
            await _print_own(client, state, limit, my_move=my_move)
        else:
            listed = client.list_games(
                read_state(state), mine=mine, my_move=my_move, player_id=player, bot=bot
            )
            print_games(await first(limit, listed), json=json)


async def _print_own(client: Client, state: str | None, limit: int, *, my_move: bool) -> None:
    """The player's unfinished games and offers, and below them the games that have ended."""
    unfinished = (await _unfinished(client, read_state(state), my_move))[: limit or None]
    ended = []
    if state in (None, "ended") and not my_move:
        ended = await first(limit, client.list_games(GAME_STATE_ENDED, mine=True))
    if not unfinished:
        print_games(ended)
        return
    print_rows([["Game", *_COLUMNS], *unfinished])
    if ended:
        say("")
        print_rows([["Ended", *_COLUMNS], *map(_row, ended)])


def print_games(found: list[Game], *, json: bool = False, with_ids: bool = False) -> None:
    row = partial(_row, with_ids=with_ids)
    print_list(found, ["Game", *_COLUMNS], row, if_empty="No games.", json=json)


def read_state(state: str | None) -> GameState.ValueType:
    return GameState.Value(f"GAME_STATE_{state or 'unspecified'}".upper())


def state_of(game: Game) -> str:
    state = EndReason.Name(game.end_reason) if game.end_reason else GameState.Name(game.state)
    return state.rpartition("_")[2].lower()


def seats_of(game: Game, *, with_ids: bool = False) -> str:
    nameless = "(free)" if game.state == GAME_STATE_OPEN else "?"
    return ", ".join(
        (each.label or each.name or (each.invited_id and f"(for {each.invited_name})") or nameless)
        + " (program)" * each.program
        + f" [{each.player_id}]" * (with_ids and bool(each.player_id))
        + " (forfeit)" * any(own.forfeit for own in game.results if own.seat == each.seat)
        + "★" * (each.seat in game.winners)
        + rating_change(game, each.seat)
        for each in game.seats
    )


async def _unfinished(client: Client, state: GameState.ValueType, my_move: bool) -> list[list[str]]:
    """Rows for the player's unfinished games and offers, the most pressing first."""
    async with aclosing(client.watch_player()) as stream:
        present = await anext(stream)
    now = present.heartbeat.time.seconds
    return [
        _row(own.game, _waits_for(own, now))
        for own in sorted(present.games, key=_urgency)
        if (not state or own.game.state == state) and (own.my_move or not my_move)
    ]


def _urgency(own: PlayerGame) -> tuple[float, ...]:
    deadline, created = own.deadline.seconds or math.inf, own.game.create_time.ToMilliseconds()
    return not own.my_move, deadline, not own.invited, -created


def _waits_for(own: PlayerGame, now: int) -> str:
    if own.invited:
        return f"rematch of {own.game.rematch_of} offered" if own.game.rematch_of else "invited"
    if own.HasField("deadline"):
        return f"your move, {timedelta(seconds=max(0, own.deadline.seconds - now))} left"
    return "your move" if own.my_move else ""


def _row(game: Game, state: str = "", *, with_ids: bool = False) -> list[str]:
    marks = [word for field, word in _MARKS.items() if getattr(game, field)]
    return [
        game.id,
        local_time(game.create_time),
        game.setup.edition,
        ", ".join([state or state_of(game), *marks]),
        seats_of(game, with_ids=with_ids),
    ]
