"""`citadels feed`"""

from typing import Annotated

import typer

from citadels.cli.lists import local_time
from citadels.cli.options import Json, position_option
from citadels.cli.playing.games import seats_of, state_of
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import print_json, say
from citadels.v1.feed_pb2 import FEED_KIND_ENDED, FeedKind


@client_command
async def feed(
    session: Session,
    after: Annotated[int, position_option("The last position that you have.")] = 0,
    follow: Annotated[bool, typer.Option(help="Go on with new entries.")] = True,
    json: Json = False,
) -> None:
    """Print each public game's opening, start and end, one a line."""
    async with session.client() as client:
        async for entry in client.watch_feed(after, follow=follow):
            if json:
                print_json(entry)
                continue
            kind = FeedKind.Name(entry.kind).rpartition("_")[2].lower()
            how = f" ({state_of(entry.game)})" * (entry.kind == FEED_KIND_ENDED)
            time = local_time(entry.time, seconds=True)
            say(f"{entry.position}  {time}  {entry.game.id}  {kind}{how}  {seats_of(entry.game)}")
