"""Turns a move as a person typed it into the words of its notation, or says what is wrong."""

from functools import cache

from citadels.engine.model.errors import UnreadableMove
from citadels.engine.model.moves import VERBS
from citadels.engine.model.sentence import Sentence
from citadels.engine.setup.editions import CHARACTERS, DISTRICTS
from citadels.engine.text import LANGUAGES
from citadels.engine.text.spelling import Lexicon, join_words, split_words

_CARDS = {"CHARACTER": CHARACTERS, "DISTRICT": DISTRICTS}
_NUMBERS = ("SEAT", "COUNT")
_VERB = "|".join(VERBS)
_END = ""
_MOST_WORDS_IN_A_NAME = 4
_ALIKE, _VERY_ALIKE = 0.6, 0.8
_OLDER_NAMES = {
    "barracks": ("Battlefield",),
    "haunted_quarter": ("Haunted City",),
    "harbor": ("Harbour",),
    "armory": ("Armoury", "Powderhouse"),
    "theater": ("Theatre",),
}
"""What earlier printings and British spelling call some cards."""


class _Stuck(Exception):
    """A form wanted another kind of word at that index."""

    def __init__(self, index: int, slot: str) -> None:
        self.index, self.slot = index, slot


def is_number(word: str) -> bool:
    """Whether a word can be a seat or a count. 0 cannot: in a `Move` it stands for none."""
    return len(word) < 4 and word.isascii() and word.isdecimal() and int(word) > 0


def respell(text: str) -> list[str]:
    """The words, all ids and numbers, of a line that has one of its verb's forms."""
    words = split_words(text)
    if not words:
        raise UnreadableMove(Sentence("move_empty"))
    verbs = _lexicon(_VERB).at(words, 0)
    if not verbs:
        raise _unknown(words, 0, [_VERB])
    failures: list[tuple[int, str, str]] = []
    for verb, start in verbs:
        for form in VERBS[verb]:
            try:
                return [verb, *_follow(form, words, start)]
            except _Stuck as stuck:
                failures.append((stuck.index, verb, stuck.slot))
    raise _explain(text, words, failures)


def find_card(text: str) -> str:
    """The id of the one card whose name is, or contains, the text. Raises `UnreadableMove`."""
    words, lexicon = split_words(text), _lexicon("|".join([*CHARACTERS, *DISTRICTS]))
    if exact := [card for card, end in lexicon.at(words, 0) if end == len(words)]:
        return exact[0]
    meanings = lexicon.containing(words) if words else []
    if len(meanings) == 1:
        return find_card(meanings[0])
    if meanings:
        raise UnreadableMove(Sentence("ambiguous", typed=text, meanings=tuple(meanings)))
    unknown = Sentence("unknown_card", typed=text)
    meant = lexicon.nearest(words, _ALIKE)
    raise UnreadableMove(Sentence("did_you_mean", cause=unknown, meant=meant) if meant else unknown)


def _follow(form: str, words: list[str], index: int) -> list[str]:
    line = []
    for part in form.split():
        slot, is_list = part.removeprefix("OTHER_").removesuffix("..."), part.endswith("...")
        while True:
            word, index = _take(slot, words, index)
            if slot == "DISTRICT" and not is_list and words[index : index + 1] == ["+"]:
                word, index = word + "+", index + 1
            line.append(word)
            if not is_list or index == len(words):
                break
    if index < len(words):
        raise _Stuck(index, _END)
    return line


def _take(slot: str, words: list[str], index: int) -> tuple[str, int]:
    if slot not in _NUMBERS:
        if found := _lexicon(slot).at(words, index):
            return found[0]
    elif index < len(words) and is_number(words[index]):
        return words[index], index + 1
    raise _Stuck(index, slot)


@cache
def _lexicon(slot: str) -> Lexicon:
    terms = list(_CARDS.get(slot) or slot.split("|"))
    languages = () if slot == _VERB else LANGUAGES
    names = [(term, language.name(term)) for language in languages for term in terms]
    older = [(term, name) for term in terms for name in _OLDER_NAMES.get(term, ())]
    return Lexicon([*zip(terms, terms, strict=True), *names, *older])


def _explain(text: str, words: list[str], failures: list[tuple[int, str, str]]) -> UnreadableMove:
    index, verb, _ = max(failures, key=lambda failure: failure[0])
    # "take glod" begins with one verb, but is a slip for another.
    meant = _lexicon(_VERB).nearest(words, _VERY_ALIKE)
    if meant.startswith(f"{verb}_"):
        unknown = Sentence("unknown_move", typed=join_words(words))
        return UnreadableMove(Sentence("did_you_mean", cause=unknown, meant=meant))
    if words[index:] == ["*"]:
        return UnreadableMove(Sentence("star_left"))
    slots = [slot for at, _, slot in failures if at == index and slot not in (_END, *_NUMBERS)]
    if slots and index < len(words) and words[index][0].isalpha():
        return _unknown(words, index, list(dict.fromkeys(slots)))
    forms = tuple(f"{verb} {form}".strip() for form in VERBS[verb])
    return UnreadableMove(Sentence("wrong_form", typed=text, forms=forms))


def _unknown(words: list[str], index: int, slots: list[str]) -> UnreadableMove:
    slot = "|".join(slots)
    if slot in _CARDS:
        for kind in _CARDS:
            for _, end in _lexicon(kind).at(words, index):
                typed = join_words(words[index:end])
                if slot == "DISTRICT":
                    return UnreadableMove(Sentence("not_a_district", typed=typed))
                return UnreadableMove(Sentence("not_a_character", typed=typed))
    run, meanings = _meanings(_lexicon(slot), words[index : index + _MOST_WORDS_IN_A_NAME])
    typed = join_words(run)
    if len(meanings) > 1:
        message = Sentence("ambiguous", typed=typed, meanings=tuple(meanings))
    elif slot in _CARDS:
        message = Sentence(
            "unknown_district" if slot == "DISTRICT" else "unknown_character", typed=typed
        )
    elif slot == _VERB:
        message = Sentence("unknown_move", typed=typed)
    else:
        message = Sentence("not_an_option", typed=run[0], options=tuple(slot.split("|")))
    if len(meanings) == 1:
        message = Sentence("did_you_mean", cause=message, meant=meanings[0])
    return UnreadableMove(message, "UNKNOWN_CARD" if slot in _CARDS else "UNREADABLE_MOVE")


def _meanings(lexicon: Lexicon, words: list[str]) -> tuple[list[str], list[str]]:
    """The words that seem to make one unknown name, and what that may stand for."""
    ends = (
        end for end in range(1, len(words)) if not words[end].isalpha() or lexicon.at(words, end)
    )
    words = words[: next(ends, None)]
    runs = [words[:end] for end in range(len(words), 0, -1)]
    # One wrong ideograph is already a large part of a name.
    enough = _VERY_ALIKE if words[0].isascii() else _ALIKE
    for run in runs:
        if meanings := lexicon.containing(run):
            return run, meanings
        if meaning := lexicon.nearest(run, enough):
            return run, [meaning]
    for run in runs:
        if meaning := lexicon.nearest(run, _ALIKE):
            return run, [meaning]
    return words, []
