"""The game's words in English, French and Traditional Chinese. The last two are model-made."""

from citadels.engine.model.sentence import Argument, Sentence
from citadels.engine.text.language import Language

__all__ = ["LANGUAGES", "Argument", "Language", "Sentence", "find_language"]

LANGUAGES = (Language("en"), Language("fr"), Language("zh-Hant"))
"""Every language, English first."""

Sentence.in_english = LANGUAGES[0].refusal

_BY_CODE = {language.tag.partition("-")[0]: language for language in LANGUAGES}


def find_language(tag: str) -> Language:
    """The language for a tag such as "fr-CA" or "zh_TW", or English if there is none."""
    code = tag.strip().replace("_", "-").partition("-")[0]
    return _BY_CODE.get(code.lower(), LANGUAGES[0])
