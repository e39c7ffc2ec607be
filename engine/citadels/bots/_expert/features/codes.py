"""Names and numbers as bytes."""

from collections.abc import Iterable
from functools import lru_cache

from citadels.engine import CHARACTERS


class Vocabulary(dict[str, bytes]):
    """One byte for each word. A word that came after the training, such as a new card, has none."""

    def __init__(self, words: str) -> None:
        self._words = words.split()
        super().__init__({word: self.all_of([word]) for word in self._words})

    def __missing__(self, word: str) -> bytes:
        return bytes(len(self._words))

    def all_of(self, words: Iterable[str]) -> bytes:
        present = set(words)
        return bytes([word in present for word in self._words])


CHARACTER = Vocabulary(
    "assassin witch magistrate thief spy blackmailer magician wizard seer king emperor patrician "
    "bishop abbot cardinal merchant alchemist trader architect navigator scholar warlord diplomat "
    "marshal queen artist tax_collector"
)
UNIQUE = Vocabulary(
    "armory basilica capitol dragon_gate factory framework gold_mine graveyard great_wall "
    "haunted_quarter imperial_treasury ivory_tower keep laboratory library map_room monument "
    "museum necropolis observatory park poor_house quarry school_of_magic secret_vault smithy "
    "stables statue theater thieves_den university wishing_well"
)
VERB = Vocabulary(
    "take_gold draw end pass confiscate bribe reveal foresee study collect_tax smithy recover "
    "income pick set_aside kill bewitch rob warrant threaten build keep take beautify laboratory "
    "museum redraw swap_hands look alms crown swap_characters give destroy seize armory exchange "
    "spy navigate"
)
PROMPT = Vocabulary(
    "pick set_aside theater gather keep turn bewitch warrant threat reveal take give crown "
    "graveyard"
)
OPTION = Vocabulary("gold card cards noble religious trade military unique")
TYPE = Vocabulary("noble religious trade military unique")

RANK = {name: character.rank for name, character in CHARACTERS.items()}
RANKS = range(1, 10)


@lru_cache(4096)
def ranks(characters: tuple[str, ...]) -> bytes:
    """Which ranks those characters have."""
    present = {RANK[name] for name in characters}
    return bytes([rank in present for rank in RANKS])


@lru_cache(4096)
def names(characters: tuple[str, ...]) -> bytes:
    return CHARACTER.all_of(characters)


def scale(*steps: int) -> list[bytes]:
    """For each number up to 63: the number, and which of the steps it reaches."""
    return [bytes([number, *[number >= step for step in steps]]) for number in range(64)]


def clipped(*numbers: int) -> bytes:
    return bytes([0 if number < 0 else 99 if number > 99 else number for number in numbers])
