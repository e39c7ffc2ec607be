"""What `citadels serve` is told about the site."""

from pathlib import Path
from urllib.parse import urlsplit

from citadels.cli.errors import CommandError

_LONGEST_NAME = 60


def checked_site_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise CommandError(f"--site-name takes 1 to {_LONGEST_NAME} printable characters.")
    return name


def checked_site_url(typed: str) -> str:
    """The address with no slash at its end, also if it was copied from the web client."""
    url = typed.strip().partition("#")[0].rstrip("/")
    if url and not _is_web_address(url):
        raise CommandError(
            f"--site-url takes an address like https://example.org, and {typed!r} is not that."
        )
    return url


def checked_site_pages(folder: Path | None) -> Path | None:
    from citadels.services.site.pages import UnreadablePages, read_pages

    try:
        if folder is not None:
            read_pages(folder)
    except UnreadablePages as error:
        raise CommandError(f"--site-pages: {error}") from None
    return folder and folder.absolute()


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        complete = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return complete and url.isprintable() and not set(url) & set(' ?@"<>')
