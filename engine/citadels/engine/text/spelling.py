"""Finds known terms in what a person typed, and says what an unknown one may have meant."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_ACCENTS = re.compile("[\u0300-\u036f]")
# A hyphen before a digit is kept, so that "-1" is not read as 1.
_SEPARATORS = re.compile("[_,、'`\u2018\u2019\u02bc\u2010\u2011]|-(?![0-9])")
_IDEOGRAPHS = "\u3400-\u9fff"
# Chinese has no spaces, so each ideograph is a word, and a name is a run of words in any language.
_WORD = re.compile(rf"[{_IDEOGRAPHS}+]|[0-9]+(?![.0-9])|[^\s{_IDEOGRAPHS}+]+")
_SPACE_IN_CHINESE = re.compile(rf"(?<=[{_IDEOGRAPHS}]) (?=[{_IDEOGRAPHS}])")
_TELLING_LENGTH = 4


def split_words(text: str) -> list[str]:
    """The words of a text, without case, accents or punctuation within names."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return _WORD.findall(_SEPARATORS.sub(" ", folded))


def join_words(words: Sequence[str]) -> str:
    return _SPACE_IN_CHINESE.sub("", " ".join(words))


class Lexicon:
    """Ids, each with the ways to spell it."""

    def __init__(self, spellings: Iterable[tuple[str, str]]) -> None:
        self._terms: dict[str, tuple[str, str]] = {}
        for term, spelling in spellings:
            known, _ = self._terms.setdefault("".join(split_words(spelling)), (term, spelling))
            if known != term:
                raise ValueError(f"{spelling} names both {known} and {term}.")
        self._longest = max(map(len, self._terms))

    def at(self, words: Sequence[str], start: int) -> list[tuple[str, int]]:
        """The ids that are spelt from that word on, longest first, and where each ends."""
        found, run = [], ""
        for end in range(start, len(words)):
            run += words[end]
            if len(run) > self._longest:
                break
            if run in self._terms:
                found.append((self._terms[run][0], end + 1))
        return found[::-1]

    def containing(self, words: Sequence[str]) -> list[str]:
        """A spelling of each id that the words are part of."""
        run = "".join(words)
        anywhere = len(run) >= _TELLING_LENGTH or not run.isascii()
        spellings: dict[str, str] = {}
        for key, (term, spelling) in self._terms.items():
            if key.startswith(run) or (anywhere and run in key):
                spellings.setdefault(term, spelling)
        return list(spellings.values())

    def nearest(self, words: Sequence[str], likeness: float) -> str:
        """The spelling most like the words, if any is at least that alike (from 0 to 1)."""
        run = "".join(words)[: 2 * self._longest]
        keys = get_close_matches(run, self._terms, 1, likeness)
        return self._terms[keys[0]][1] if keys else ""
