"""The game's words in English, French and Chinese. All but the English are model-made."""

import re
from collections.abc import Iterable

from citadels.engine.model.sentence import Argument, Sentence
from citadels.engine.text.language import Language

__all__ = ["LANGUAGES", "Argument", "Language", "Sentence", "find_language", "preferred_language"]

LANGUAGES = (Language("en"), Language("fr"), Language("zh-Hant"), Language("zh-Hans"))
"""Every language, English first."""

Sentence.in_english = LANGUAGES[0].refusal

_BY_TAG = {language.tag.lower(): language for language in LANGUAGES}
_TRADITIONAL_REGIONS = {"tw", "hk", "mo"}


def find_language(tag: str) -> Language:
    """The language for a tag such as "fr-CA" or "zh_TW.UTF-8", or English if there is none."""
    return _match(tag) or LANGUAGES[0]


def preferred_language(tags: Iterable[str]) -> Language:
    """The language for the first of the tags that has one, or English."""
    return next(filter(None, map(_match, tags)), LANGUAGES[0])


def _match(tag: str) -> Language | None:
    code, *rest = re.split("[-_.@]", tag.strip().lower())
    if code != "zh":
        return _BY_TAG.get(code)
    # The script decides, then the region. Chinese with neither is Simplified, as in Unicode's CLDR.
    traditional = "hant" in rest or ("hans" not in rest and _TRADITIONAL_REGIONS & set(rest))
    return _BY_TAG["zh-hant" if traditional else "zh-hans"]
