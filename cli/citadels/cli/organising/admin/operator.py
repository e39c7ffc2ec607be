"""The commands of `citadels admin` that the operator runs on the database."""

from collections.abc import Callable
from typing import Annotated

import typer
from google.protobuf.duration_pb2 import Duration

from citadels.cli.operating.database import DatabaseUrl, DataDir, maintain
from citadels.cli.operating.site import checked_site_url
from citadels.cli.options import number_option, time_option
from citadels.cli.organising.admin.options import Who
from citadels.cli.terminal.screen import print_rows, say


def appoint(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Make a player a moderator."""
    who = maintain(
        data_dir, database_url, lambda site: site.players.set_moderator(player, moderator=True)
    )
    say(f"{who} is a moderator.")


def dismiss(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Make a moderator an ordinary player."""
    who = maintain(
        data_dir, database_url, lambda site: site.players.set_moderator(player, moderator=False)
    )
    say(f"{who} is not a moderator.")


def moderators(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """List the moderators."""
    if found := maintain(data_dir, database_url, lambda site: site.players.moderators()):
        print_rows([["Id", "Username", "Name"], *map(list, found)])
    else:
        say("No moderators.")


def reset_password(player: Who, data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Sign a player out everywhere, and print their new, random password."""
    print(maintain(data_dir, database_url, lambda site: site.players.reset_password(player)))


def invite(
    uses: Annotated[int, number_option("How many people can join with it.", show_default="1")] = 0,
    expires: Annotated[Duration | None, time_option("After how long.", show_default="7d")] = None,
    note: Annotated[str, typer.Option(help="Whom it is for.", show_default=False)] = "",
    site_url: Annotated[
        str, typer.Option(help="The site's address, to print a link.", show_default=False)
    ] = "",
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Print a new code, with which people can join a members-only site."""
    url, seconds = checked_site_url(site_url), max(1, expires.seconds) if expires else 0
    made = maintain(data_dir, database_url, lambda site: site.players.invite(note, uses, seconds))
    print(f"{url}/#/player?invite={made.code}" if url else made.code)


def invitations(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """List the invitations to the site that can still be used."""
    found = maintain(data_dir, database_url, lambda site: site.players.invitations.still_open())
    rows = [
        [
            one.code,
            f"{one.used} of {one.uses}",
            f"{one.expires_at.astimezone():%Y-%m-%d %H:%M}",
            one.note,
        ]
        for one in found
    ]
    if rows:
        print_rows([["Code", "Used", "Expires", "Note"], *rows])
    else:
        say("No invitations.")


def revoke(
    code: Annotated[str, typer.Argument(help="The invitation's code or link.")],
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """End an invitation to the site."""
    maintain(data_dir, database_url, lambda site: site.players.revoke(code))
    say("Nobody else can join with that invitation.")


COMMANDS: list[Callable[..., None]] = [
    appoint,
    dismiss,
    moderators,
    reset_password,
    invite,
    invitations,
    revoke,
]
