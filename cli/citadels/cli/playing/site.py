"""`citadels site`"""

from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.session import Session, client_command
from citadels.cli.terminal.screen import say


@client_command
async def site(
    session: Session,
    page: Annotated[str, typer.Argument(help="Such as rules or privacy.", show_default=False)] = "",
) -> None:
    """Show the site's name, address and notice, or one of its pages."""
    async with session.client() as client:
        found = await client.get_site()
    pages = {one.id: one.markdown for one in found.pages}
    if page and page not in pages:
        raise CommandError(f"The site has no page '{page}'. It has: {', '.join(pages)}.")
    title = found.name + ", for members only" * found.members_only
    about = [title, found.url, f"Pages: {', '.join(pages)}", found.notice.markdown]
    for line in pages.get(page, "\n".join(about)).strip().splitlines():
        say(line)
