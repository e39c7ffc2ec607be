"""The game's words in English, French and Chinese. All but the English are model-made."""

import re

from citadels.engine.model.sentence import Argument, Sentence
from citadels.engine.text.language import Language

__all__ = ["LANGUAGES", "Argument", "Language", "Sentence", "find_language", "preferred_language"]

LANGUAGES = (Language("en"), Language("fr"), Language("zh-Hant"), Language("zh-Hans"))
"""Every language, English first."""

Sentence.in_english = LANGUAGES[0].refusal

_BY_TAG = {language.tag.lower(): language for language in LANGUAGES}
_TRADITIONAL_REGIONS = {"tw", "hk", "mo"}
_MOST_PREFERENCES = 32
_PREFERENCE = re.compile(r"([^;]*)(?:;\s*q\s*=\s*([01](?:\.[0-9]*)?))?\s*", re.IGNORECASE)


def find_language(tag: str) -> Language:
    """The language for a tag such as "fr-CA" or "zh_TW.UTF-8", or English if there is none."""
    return _match(tag) or LANGUAGES[0]


def preferred_language(accepted: str) -> Language:
    """The best language for an `accept-language` header, such as "de, fr;q=0.8", or English."""
    best, best_weight = LANGUAGES[0], 0.0
    for preference in accepted.split(",")[:_MOST_PREFERENCES]:
        if found := _PREFERENCE.fullmatch(preference):
            language, weight = _match(found[1]), float(found[2] or 1)
            if language and weight > best_weight:
                best, best_weight = language, weight
    return best


def _match(tag: str) -> Language | None:
    code, *rest = re.split("[-_.@]", tag.strip().lower())
    if code != "zh":
        return _BY_TAG.get(code)
    # The script decides, then the region. Chinese with neither is Simplified, as in Unicode's CLDR.
    traditional = "hant" in rest or ("hans" not in rest and _TRADITIONAL_REGIONS & set(rest))
    return _BY_TAG["zh-hant" if traditional else "zh-hans"]
