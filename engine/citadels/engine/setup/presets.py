"""The named set-ups of the 2016 edition."""

from collections.abc import Mapping
from types import MappingProxyType

from citadels.engine.model.edition import Preset

_LISTS = {
    "first_game": (
        "assassin thief magician king bishop merchant architect warlord artist",
        "dragon_gate factory haunted_quarter imperial_treasury keep laboratory library map_room "
        "quarry school_of_magic smithy statue thieves_den wishing_well",
    ),
    "ambitious_aristocrats": (
        "magistrate thief wizard patrician bishop trader architect marshal queen",
        "capitol factory framework great_wall haunted_quarter keep necropolis park poor_house "
        "quarry school_of_magic stables statue thieves_den",
    ),
    "cunning_agents": (
        "witch blackmailer magician emperor abbot alchemist architect warlord tax_collector",
        "armory basilica dragon_gate gold_mine keep monument museum necropolis park poor_house "
        "quarry secret_vault smithy theater",
    ),
    "illustrious_emissaries": (
        "witch spy seer emperor bishop merchant scholar diplomat artist",
        "factory framework great_wall haunted_quarter ivory_tower keep library museum "
        "observatory park poor_house quarry school_of_magic smithy",
    ),
    "devious_dignitaries": (
        "magistrate blackmailer wizard king abbot alchemist navigator marshal queen",
        "dragon_gate factory framework haunted_quarter laboratory necropolis park poor_house "
        "secret_vault smithy stables theater thieves_den wishing_well",
    ),
    "tenacious_delegates": (
        "assassin spy seer king cardinal trader scholar diplomat artist",
        "basilica capitol haunted_quarter imperial_treasury laboratory library map_room "
        "observatory school_of_magic secret_vault smithy stables statue wishing_well",
    ),
    "vicious_nobles": (
        "assassin thief magician patrician cardinal merchant navigator warlord tax_collector",
        "armory basilica dragon_gate gold_mine imperial_treasury ivory_tower laboratory "
        "map_room monument museum school_of_magic statue thieves_den wishing_well",
    ),
}

PRESETS: Mapping[str, Preset] = MappingProxyType(
    {
        name: Preset(name, tuple(cast.split()), tuple(uniques.split()))
        for name, (cast, uniques) in _LISTS.items()
    }
)
