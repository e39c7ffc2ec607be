"""`citadels games`"""

import math
from contextlib import aclosing
from datetime import datetime, timedelta
from typing import Annotated, Literal

import typer

from citadels.cli.errors import CommandError
from citadels.cli.options import Json, number_option
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, print_rows, say
from citadels.client import Client
from citadels.v1.feed_pb2 import PlayerGame
from citadels.v1.table_pb2 import GAME_STATE_ENDED, GAME_STATE_OPEN, EndReason, Game, GameState

_COLUMNS = "Created", "Edition", "State", "Seats"
_MARKS = {
    "private": "private",
    "rated": "rated",
    "imported": "imported",
    "chosen_seed": "chosen seed",
    "from_position": "from a position",
}


@client_command
async def games(
    session: Session,
    state: Annotated[
        Literal["open", "running", "ended"] | None, typer.Option(help="Only games in this state.")
    ] = None,
    mine: Annotated[bool, typer.Option("--mine", help="Only yours, private ones too.")] = False,
    my_move: Annotated[bool, typer.Option("--my-move", help="Only those waiting for you.")] = False,
    player: Annotated[
        str, typer.Option(help="Only this player's public games.", metavar="ID", show_default=False)
    ] = "",
    limit: Annotated[int, number_option("The most to list, or 0 for all.", show_default=True)] = 20,
    json: Json = False,
) -> None:
    """List games, newest first. Of your own, those that wait for you come first."""
    found: list[Game] = []
    own: list[list[str]] = []
    wanted = GameState.Value(f"GAME_STATE_{state or 'unspecified'}".upper())
    async with session.visit() as client:
        if (mine or my_move) and not client.token:
            raise CommandError("You have no player on this server yet: `citadels play` makes one.")
        sorted_for_you = (mine or my_move) and not (json or player)
        if sorted_for_you:
            own = (await _unfinished(client, wanted, my_move))[: limit or None]
        if not sorted_for_you or (state in (None, "ended") and not my_move):
            wanted = GAME_STATE_ENDED if sorted_for_you else wanted
            listed = client.list_games(wanted, mine=mine, my_move=my_move, player_id=player)
            async with aclosing(listed):
                async for game in listed:
                    found.append(game)
                    if len(found) == limit:
                        break
    if json:
        for game in found:
            print_json(game)
        return
    if own:
        print_rows([["Game", *_COLUMNS], *own])
    if own and found:
        say("")
    if found:
        print_rows([["Ended" if own else "Game", *_COLUMNS], *map(_row, found)])
    if not own and not found:
        say("No games.")


def print_with_ids(found: list[Game]) -> None:
    """Lists games with their players' ids."""
    if found:
        print_rows([["Game", *_COLUMNS], *(_row(game, with_ids=True) for game in found)])
    else:
        say("No games.")


def state_of(game: Game) -> str:
    state = EndReason.Name(game.end_reason) if game.end_reason else GameState.Name(game.state)
    return state.rpartition("_")[2].lower()


def seats_of(game: Game, *, with_ids: bool = False) -> str:
    nameless = "(free)" if game.state == GAME_STATE_OPEN else "?"
    return ", ".join(
        (each.label or each.name or (each.invited_id and f"(for {each.invited_name})") or nameless)
        + " (program)" * each.program
        + f" [{each.player_id}]" * (with_ids and bool(each.player_id))
        + "★" * (each.seat in game.winners)
        for each in game.seats
    )


async def _unfinished(client: Client, state: GameState.ValueType, my_move: bool) -> list[list[str]]:
    """Rows for the player's unfinished games and offers, the most pressing first."""
    async with aclosing(client.watch_player()) as stream:
        present = await anext(stream)
    now = present.heartbeat.time.seconds
    return [
        _row(own.game, _call_for(own, now))
        for own in sorted(present.games, key=_urgency)
        if (not state or own.game.state == state) and (own.my_move or not my_move)
    ]


def _urgency(own: PlayerGame) -> tuple[float, ...]:
    deadline, created = own.deadline.seconds or math.inf, own.game.create_time.ToMilliseconds()
    return not own.my_move, deadline, not own.invited, -created


def _call_for(own: PlayerGame, now: int) -> str:
    if own.invited:
        return f"rematch of {own.game.rematch_of} offered" if own.game.rematch_of else "invited"
    if own.HasField("deadline"):
        return f"your move, {timedelta(seconds=max(0, own.deadline.seconds - now))} left"
    return "your move" if own.my_move else ""


def _row(game: Game, state: str = "", *, with_ids: bool = False) -> list[str]:
    marks = [word for field, word in _MARKS.items() if getattr(game, field)]
    return [
        game.id,
        f"{datetime.fromtimestamp(game.create_time.seconds):%Y-%m-%d %H:%M}",
        game.setup.edition,
        ", ".join([state or state_of(game), *marks]),
        seats_of(game, with_ids=with_ids),
    ]
