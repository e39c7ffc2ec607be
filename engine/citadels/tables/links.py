"""Links to a site's pages, as people paste them."""

import re
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

# A link in a message may be followed at once by punctuation, or by Chinese.
_END = re.compile(r"[^\w-]", re.ASCII)


class PageLink(NamedTuple):
    """Its parts are empty where the link lacks them."""

    page: str = ""
    id: str = ""
    invite: str = ""


def find_link(text: str) -> PageLink:
    """The first link in a text, such as `/#/game/ID?invite=CODE` or `/game/ID`."""
    for word in text.split():
        with suppress(ValueError):
            url = urlsplit(word)
            url = urlsplit(url.fragment) if url.fragment else url
            *_, page, name = "", "", *url.path.split("/")
            [invite, *_] = parse_qs(url.query).get("invite", [""])
            if invite or page in ("game", "replay", "tournament"):
                return PageLink(page, _first_word(name), _first_word(invite))
    return PageLink()


def _first_word(text: str) -> str:
    return _END.split(text, 1)[0]
