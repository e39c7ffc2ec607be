"""The commands of `citadels player` that are about notices and e-mail."""

from enum import StrEnum
from typing import Annotated

import typer

from citadels.cli.session import Session, client_command
from citadels.cli.terminal.passwords import read_password
from citadels.cli.terminal.screen import note, say
from citadels.v1 import notice_pb2 as pb

app = typer.Typer()


class Switch(StrEnum):
    MOVE = "move"
    CLOCK = "clock"
    INVITATION = "invitation"
    ROUND = "round"
    END = "end"
    SITE = "site"
    EMAIL = "email"


@app.command()
@client_command
async def notices(
    session: Session,
    on: Annotated[list[Switch] | None, typer.Option(help="A kind to turn on, or e-mail.")] = None,
    off: Annotated[list[Switch] | None, typer.Option(help="One to turn off.")] = None,
    remove_device: Annotated[str, typer.Option(help="A device's id.", metavar="ID")] = "",
    test: Annotated[bool, typer.Option("--test", help="Send yourself a notice.")] = False,
) -> None:
    """Show or choose what you are told of, and where. A device subscribes in the web client."""
    turn_on, turn_off = set(on or ()), set(off or ())
    async with session.as_player() as client:
        if remove_device:
            await client.unsubscribe_push(remove_device)
        settings = await client.choose_notices(
            turn_on=turn_on - {Switch.EMAIL},
            turn_off=turn_off - {Switch.EMAIL},
            email_notices=Switch.EMAIL in turn_on if Switch.EMAIL in turn_on | turn_off else None,
        )
        if test:
            await client.send_test_notice()
    kinds = [pb.NoticeKind.Name(kind).rpartition("_")[2].lower() for kind in settings.kinds]
    say(f"Kinds:  {', '.join(kinds) or '(none)'}")
    for device in settings.devices:
        say(f"Device: {device.id}  {device.label}")
    if settings.email:
        state = "on" if settings.email_notices else "off"
        say(f"E-mail: {settings.email} ({state if settings.email_confirmed else 'not confirmed'})")


@app.command()
@client_command
async def email(
    session: Session, address: Annotated[str, typer.Argument(help='An address, or "" for none.')]
) -> None:
    """Set your address, for notices and a forgotten password. It reads your password, if any."""
    async with session.as_player() as client:
        asks = address.strip() and (await client.get_player()).username
        settings = await client.set_email(address, read_password("Password: ") if asks else "")
    if settings.email and not settings.email_confirmed:
        note(f"Open the link that is sent to {settings.email}.")
    else:
        note(f"Your address is {settings.email or 'removed'}.")


@app.command()
@client_command
async def forgot_password(
    session: Session, account: Annotated[str, typer.Argument(help="Your username or address.")]
) -> None:
    """Have a link sent to your e-mail address, at which you can choose a new password."""
    async with session.client() as client:
        await client.request_password_reset(account)
    note("If that account has a confirmed address, a link is on its way there.")
