"""Words a `Sentence`. Any package of `citadels` can keep templates in its own `words.toml`.

A file has every language under each key, and no key stands in two files. After a colon, a
placeholder names its form:

    {name}                     a number, a nested `Sentence`, or text as it is
    {typed:quoted}             a user's text: in quotes, cut short, with nothing unprintable
    {card:name} {card:the}     a card's id as its name, alone or with one of the `articles`
    {price:gold}               a number with one of the language's `counts`
    {limit:# game|# games}     a number with a singular and a plural of its own
    {seats} {seats:and}        a tuple, joined by commas, or with a last "and" or "or"
    {cards:or the}             both: how to join a tuple, and the form of each item
"""

import tomllib
from functools import cache
from pathlib import Path

import citadels
from citadels.engine.model.errors import quoted
from citadels.engine.model.sentence import Argument, Sentence
from citadels.engine.text.grammar import Grammar
from citadels.engine.text.texts import Texts

_ARTICLES = ("the", "a", "one", "of", "to")


def files() -> list[Path]:
    return [file for root in citadels.__path__ for file in Path(root).rglob("words.toml")]


@cache
def templates() -> dict[str, dict[str, str]]:
    """Every package's templates, by key and then by language."""
    return {
        key: languages
        for file in files()
        for key, languages in tomllib.loads(file.read_text("utf-8")).items()
    }


class SentenceGrammar(Grammar):
    """Fills one language's templates."""

    def __init__(self, tag: str, texts: Texts) -> None:
        super().__init__(texts)
        self._tag = tag

    def word(self, sentence: Sentence) -> str:
        languages = templates()[sentence.key]
        template = languages.get(self._tag, languages["en"])
        words = ""
        for literal, name, form, _ in self.parse(template):
            words += literal
            if name:
                value = self._argument(sentence.arguments[name], form or "")
                opens_with_article = not words and form in _ARTICLES
                words += value[:1].upper() + value[1:] if opens_with_article else value
        return words

    def _argument(self, value: Argument, form: str) -> str:
        match value:
            case Sentence():
                return self.word(value)
            case tuple():
                return self._join(value, form)
            case int() if "|" in form:
                singular, plural = form.split("|")
                return (singular if value in self._texts.singular else plural).replace(
                    "#", str(value)
                )
            case str() if form == "name" and value in self._texts.names:
                return self._texts.names[value]
            case str() if form == "quoted":
                return self._texts.quotes.format(text=quoted(value)[1:-1])
        return self.format_field(value, form) if form else str(value)

    def _join(self, values: tuple[Argument, ...], form: str) -> str:
        lists = self._texts.lists
        last, _, item_form = form.partition(" ")
        if last not in ("and", "or"):
            last, item_form = "comma", form
        items = [self._argument(value, item_form) for value in values]
        return lists[last].join(filter(None, (lists["comma"].join(items[:-1]), *items[-1:])))
