"""`citadels play`"""

import secrets
from functools import partial
from typing import Annotated

import typer
from google.protobuf.duration_pb2 import Duration

from citadels.cli import options
from citadels.cli.errors import CommandError
from citadels.cli.files import read_all
from citadels.cli.options import number_option, setup_option, time_option
from citadels.cli.session import Session, client_command, find_game
from citadels.cli.terminal.invitees import player_id
from citadels.cli.terminal.screen import Screen, say, suggest
from citadels.cli.terminal.sitting import Sitting, has_resigned
from citadels.client import Client, seek
from citadels.v1.game_pb2 import GetGameResponse
from citadels.v1.setup_pb2 import Position, Setup
from citadels.v1.table_pb2 import (
    GAME_STATE_ENDED,
    GAME_STATE_OPEN,
    GAME_STATE_RUNNING,
    Game,
    TableOptions,
)

_NEW = {"rich_help_panel": "New game"}


@client_command
async def play(
    session: Session,
    game: options.OptionalGameName = None,
    name: options.Name = None,
    seat: Annotated[int, number_option("The seat to take.")] = 0,
    rematch: Annotated[bool, typer.Option("--rematch", help="Play the rematch of GAME.")] = False,
    decline: Annotated[bool, typer.Option("--decline", help="Decline GAME's invitation.")] = False,
    find: Annotated[
        bool, typer.Option("--find", help="Find others who want the same game.")
    ] = False,
    or_bots: Annotated[
        bool, typer.Option("--or-bots", help="With --find, let bots fill up after 30 seconds.")
    ] = False,
    fork: Annotated[int, number_option("Play on from this revision of GAME.")] = 0,
    new: Annotated[bool, setup_option("Make a game even if you have one going.", "--new")] = False,
    players: options.Players = 0,
    friends: Annotated[int, number_option("Seats to keep for people.", **_NEW)] = 0,
    invite: Annotated[
        list[str] | None,
        setup_option("Reserve one more seat, for this username or id.", metavar="PLAYER"),
    ] = None,
    bot: Annotated[
        str,
        setup_option("The opponents: easy, normal, hard, greedy or random.", show_default="greedy"),
    ] = "",
    *,
    cards: options.CardOptions,
    crown: Annotated[int, number_option("The seat with the crown.", **_NEW)] = 0,
    position: Annotated[
        typer.FileBinaryRead | None, setup_option("Start from a position file.")
    ] = None,
    seed: options.Seed = "",
    private: Annotated[bool, setup_option("Only for those with its code.", "--private")] = False,
    rated: options.Rated = False,
    time_limit: Annotated[Duration | None, time_option("For each decision.", **_NEW)] = None,
    pace: Annotated[Duration | None, time_option("A bot's wait for each move.", **_NEW)] = None,
) -> None:
    """Play a game in the terminal.

    With GAME, join it. Without, go back to your latest unfinished game, or make one against bots.
    """
    setup = Setup(seats=players, crown=crown, **cards.setup_fields())
    dealt = setup != Setup()
    for_a_host = private or friends or invite or bot or pace
    hosting = new or for_a_host or time_limit or rated
    if find and (game or position or seed or seat or for_a_host):
        raise CommandError("--find takes only the cards, --players, --time-limit and --rated.")
    if or_bots and not find:
        raise CommandError("--or-bots needs --find.")
    if decline and (game is None or rematch or fork):
        raise CommandError("--decline needs the GAME that you are invited to, and nothing else.")
    if game is None and (rematch or fork):
        raise CommandError("--rematch and --fork need the GAME that ended.")
    if game is not None and (dealt or position or seed or (hosting and not fork)):
        raise CommandError("Give either a GAME to join or the options of a new game, not both.")
    if rematch and fork:
        raise CommandError("Give only one of --rematch and --fork.")
    if position and dealt:
        raise CommandError("A position has its own set-up, so it takes no other.")
    origin = _read_position(position, session.language_tag) if position else setup
    # A chosen seed should deal the same game, so then we add no chance of our own.
    entropy = "" if seed else secrets.token_hex(16)

    async def table(client: Client, seats: int) -> TableOptions:
        invited = list(dict.fromkeys([await player_id(client, one) for one in invite or ()]))
        if friends + len(invited) >= seats:
            raise CommandError(f"{seats} seats leave room for {seats - 1} friends at most.")
        return TableOptions(
            private=private,
            time_limit=time_limit,
            seat=seat,
            bots=[bot or "greedy"] * (min(seats, 9) - 1 - friends - len(invited)),
            invited=invited,
            rated=rated,
            start_when_full=True,
            entropy=entropy,
            bot_pace=pace,
        )

    async with session.as_player_if_known() as client:
        screen = Screen(await client.get_catalog())
        found = None if game is None else await find_game(client, game)
        await session.sign_up(client, name)
        if found is not None and decline:
            await client.decline_invitation(found.update.game_id)
            say(screen.words["declined"])
            return
        if found is None and not (find or hosting or dealt or position or seed or seat):
            found = await _unfinished(client)
        if find:
            started = await seek(
                client,
                setup,
                time_limit=options.as_timedelta(time_limit),
                rated=rated,
                allow_bots=or_bots,
                on_wait=partial(_show_waiting, screen),
            )
            game_id = started.id
        elif found is None:
            seats = len(origin.seats) if isinstance(origin, Position) else players or 4
            created = await client.create_game(origin, await table(client, seats), seed=seed)
            game_id = created.game.id
        elif fork:
            forked = await client.fork_game(
                found.update.game_id,
                invite_code=found.invite_code,
                revision=fork,
                options=await table(client, len(found.update.game.seats)),
            )
            game_id = forked.game.id
        elif rematch:
            game_id = (await client.rematch_game(found.update.game_id, entropy=entropy)).game.id
        else:
            game_id = found.update.game_id
            await client.join_game(
                game_id, invite_code=found.invite_code, seat=seat, entropy=entropy
            )
        await _sit(session, client, screen, game_id)


def _show_waiting(screen: Screen, game: Game) -> None:
    taken = sum(bool(seat.player_id) for seat in game.seats)
    say(screen.words["seeking"].format(taken=taken, seats=len(game.seats)))


async def _sit(session: Session, client: Client, screen: Screen, game_id: str) -> None:
    found = await client.get_game(game_id)
    game, joining = found.update.game, session.command_line(f"play {found.invite_code or game_id}")
    words = screen.words
    say(words["welcome"].format(game=game_id), "bold")
    if game.chosen_seed or game.from_position:
        say(words["host_knows"])
    if game.allows_hints and any(seat.bot == "greedy" for seat in game.seats):
        suggest(words["levels"], session.command_line("play --bot hard"))
    if game.state == GAME_STATE_OPEN:
        suggest(words["invite"], joining)
    last = await Sitting(client, screen, game_id, found.invite_code).play()
    if last.game.state != GAME_STATE_ENDED:
        if has_resigned(last):
            return
        if last.game.rated and last.game.state == GAME_STATE_RUNNING:
            say(words["come_back_in_time"], "bold red")
        suggest(words["come_back"], joining)
    elif last.HasField("view"):
        suggest(words["see_again"], session.command_line(f"replay {game_id} --open"))
        suggest(words["review_it"], session.command_line(f"review {game_id}"))
        suggest(words["rematch"], session.command_line(f"play {game_id} --rematch"))
        if not (await client.get_player()).username:
            suggest(words["register"], session.command_line("player register USERNAME"))


async def _unfinished(client: Client) -> GetGameResponse | None:
    player = await client.get_player()
    games = [
        game
        for state in (GAME_STATE_RUNNING, GAME_STATE_OPEN)
        async for game in client.list_games(state, mine=True)
        if any(seat.player_id == player.id and not seat.resigned for seat in game.seats)
    ]
    latest = max(games, key=lambda game: game.create_time.ToNanoseconds(), default=None)
    return latest and await client.get_game(latest.id)


def _read_position(file: typer.FileBinaryRead, language: str) -> Position:
    from citadels.engine import IllegalSetup, read_position
    from citadels.engine.text import find_language
    from citadels.services.presenting.structs import to_message

    try:
        return to_message(read_position(read_all(file)), Position)
    except IllegalSetup as error:
        raise CommandError(
            f"{file.name}: {find_language(language).refusal(error.sentence)}"
        ) from None
