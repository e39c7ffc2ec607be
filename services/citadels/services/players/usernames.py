"""What a username may be, and which usernames count as one."""

import re
import unicodedata

import disarm

from citadels.services.players.names import checked_name
from citadels.tables.refusal import Refusal

_SHORTEST, _LONGEST = 2, 32
_SIGNS = "_-."
_LOOK_ALIKE_SCRIPTS = {disarm.Script.LATIN, disarm.Script.GREEK, disarm.Script.CYRILLIC}
_LIKE_AN_ID = re.compile("[0-9a-f]{16}")


def username_key(typed: str) -> str:
    """What an account is found by: the same text in any letter case or width.

    It is stored. Unicode promises that these two foldings never change, and the library brings
    its own tables, so Python's version does not matter.
    """
    return disarm.normalize(disarm.fold_case(_plain(typed)), form="NFKC")


def username_looks(typed: str) -> list[str]:
    """Its shape in small letters, and as typed. Usernames that share either are too alike.

    One shape cannot do: `Ian` passes for `lan`, and that is `Lan`, but `Ian` is not `Lan`.
    """
    small = disarm.skeleton_key(username_key(typed), digit_policy="tr39")
    cased = disarm.normalize_confusables(_plain(typed)).translate(str.maketrans("I10", "llO"))
    return [look.replace("rn", "m") for look in (small, f"={cased}")]


def checked_username(typed: str) -> str:
    """The username as it is to be stored."""
    username = unicodedata.normalize("NFKC", typed[: 8 * _LONGEST]).strip()
    if not _SHORTEST <= len(username) <= _LONGEST:
        raise Refusal("BAD_NAME", "username_length", least=_SHORTEST, limit=_LONGEST)
    for character in username:
        if character not in _SIGNS and unicodedata.category(character)[0] not in "LMN":
            raise Refusal("BAD_NAME", "username_character", character=character)
    if len(_LOOK_ALIKE_SCRIPTS.intersection(disarm.detect_scripts(username))) > 1:
        raise Refusal("BAD_NAME", "username_scripts")
    if _LIKE_AN_ID.fullmatch(username_key(username)):
        raise Refusal("BAD_NAME", "username_like_id")
    return checked_name(username, _LONGEST)


def _plain(typed: str) -> str:
    visible = disarm.strip_variation_selectors(disarm.strip_format(typed[: 8 * _LONGEST]))
    return disarm.normalize(visible, form="NFKC").strip()
