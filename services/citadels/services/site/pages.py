"""The operator's pages: a folder of Markdown files, such as `rules.md` and `rules.fr.md`."""

import asyncio
import re
from pathlib import Path
from typing import NamedTuple

import webencodings
from markdown_it import MarkdownIt

from citadels.engine.text import LANGUAGES, Language
from citadels.services.runtime.logs import log
from citadels.services.site.settings import SiteSettings

NOTICE = "notice"  # the page that is shown on every other
READ_SECONDS = 10

_BUILT_IN = Path(__file__).with_name("built_in")
_MOST_BYTES = 50_000
_MOST_FILES = 50
# Notepad adds `.txt` to what it saves.
_FILE_NAME = re.compile(r"(?P<id>[\w -]+)(\.(?P<tag>[a-z_-]+))??\.(md|markdown|txt)(\.txt)?")
_TAGS = {language.tag.lower(): language.tag for language in LANGUAGES}
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# A Mac types a no-break space if Option is still held after `#`, and Markdown then sees no mark.
_AFTER_MARK = re.compile(r"^( *(?:#+|[-*+>]|\d+[.)]))\xa0", re.MULTILINE)
# Raw HTML stays text, a script's address makes no link, and no picture is fetched from elsewhere.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


class UnreadablePages(Exception):
    """One sentence that names the file and the cause."""


class SitePage(NamedTuple):
    id: str
    title: str  # its first heading, if it starts with one
    markdown: str
    html: str  # without that heading


Translations = dict[str, SitePage]  # by language. The one under "" is for every other reader


class SitePages:
    def __init__(self, settings: SiteSettings) -> None:
        self._folder = settings.site_pages
        self._built_in = read_pages(_BUILT_IN)
        self._own: dict[str, Translations] = {}
        self._fault = ""
        self._read()

    def in_language(self, language: Language) -> list[SitePage]:
        return [
            page.get(language.tag) or page.get("") or page.get("en") or next(iter(page.values()))
            for _, page in sorted((self._built_in | self._own).items())
        ]

    async def refresh(self) -> None:
        """Takes up the operator's edits."""
        if self._folder:
            await asyncio.to_thread(self._read)

    def _read(self) -> None:
        try:
            self._own, self._fault = read_pages(self._folder) if self._folder else {}, ""
        except UnreadablePages as fault:
            if str(fault) != self._fault:
                log.error("the site's pages stay as they were", cause=str(fault))
            self._fault = str(fault)


def read_pages(folder: Path) -> dict[str, Translations]:
    """Each page by its id. An empty file is no page, and other kinds of file are ignored."""
    pages: dict[str, Translations] = {}
    try:
        named = [(path, _FILE_NAME.fullmatch(path.name.lower())) for path in folder.iterdir()]
        files = [(path, name["id"], name["tag"]) for path, name in named if name]
        if len(files) > _MOST_FILES:
            raise UnreadablePages(f"{folder} has over {_MOST_FILES} pages.")
        for path, name, tag in files:
            page_id, language = name.replace(" ", "-"), _language(path, tag)
            if language in pages.get(page_id, ()):
                raise UnreadablePages(f"{path} is the same page as another file in its folder.")
            if text := _text(path):
                pages.setdefault(page_id, {})[language] = _page(page_id, text)
    except OSError as error:
        raise UnreadablePages(f"Cannot read {error.filename}: {error.strerror}.") from None
    return pages


def _language(path: Path, tag: str | None) -> str:
    found = _TAGS.get(tag.replace("_", "-")) if tag else ""
    if found is None:
        raise UnreadablePages(f"{path} names a language other than {', '.join(_TAGS.values())}.")
    return found


def _text(path: Path) -> str:
    if path.stat().st_size > _MOST_BYTES:
        raise UnreadablePages(f"{path} is over {_MOST_BYTES // 1000} kB.")
    try:
        text: str = webencodings.decode(path.read_bytes(), "utf-8", "strict")[0]
    except UnicodeError:
        raise UnreadablePages(f"{path} is not in UTF-8: save it again as UTF-8.") from None
    if "\0" in text or text.startswith("{\\rtf"):
        raise UnreadablePages(f"{path} is not plain text: save it again as plain text, in UTF-8.")
    return _AFTER_MARK.sub(r"\1 ", _CONTROL.sub("", "\n".join(text.splitlines()))).strip()


def _page(page_id: str, markdown: str) -> SitePage:
    tokens, title = _MARKDOWN.parse(markdown), ""
    if page_id != NOTICE and tokens and tokens[0].type == "heading_open":
        title = "".join(part.content for part in tokens[1].children or ())
        del tokens[:3]
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    return SitePage(page_id, title, markdown, html)
