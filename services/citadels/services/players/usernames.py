"""What a username may be, and which usernames are one."""

import unicodedata

from citadels.services.players.names import appearance, checked_name
from citadels.tables.refusal import Refusal

_SHORTEST, _LONGEST = 2, 32
_SIGNS = "_-."
_LOOK_ALIKE_SCRIPTS = {"LATIN", "GREEK", "CYRILLIC"}


def username_key(typed: str) -> str:
    """The same text for usernames that differ only in case or look-alike form.

    It is stored, so a change to it or to `appearance` needs a migration.
    """
    shown = "".join(filter(str.isprintable, typed[: 8 * _LONGEST]))
    # Through capitals, since a Greek capital and its small letter can pass for different letters.
    return appearance(unicodedata.normalize("NFKD", shown).casefold().upper())


def checked_username(typed: str) -> str:
    """The username as it is to be stored."""
    username = unicodedata.normalize("NFKC", typed[: 8 * _LONGEST]).strip()
    if not _SHORTEST <= len(username) <= _LONGEST:
        raise Refusal("BAD_NAME", "username_length", least=_SHORTEST, limit=_LONGEST)
    for character in username:
        if character not in _SIGNS and unicodedata.category(character)[0] not in "LMN":
            raise Refusal("BAD_NAME", "username_character", character=character)
    # `appearance` knows only the commonest look-alikes.
    scripts = {unicodedata.name(character, "").partition(" ")[0] for character in username}
    if len(scripts & _LOOK_ALIKE_SCRIPTS) > 1:
        raise Refusal("BAD_NAME", "username_scripts")
    return checked_name(username, _LONGEST)
