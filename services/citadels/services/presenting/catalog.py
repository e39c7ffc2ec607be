"""The catalogue of cards, presets and bots."""

from functools import cache

from citadels import engine
from citadels.engine.text import LANGUAGES, Language
from citadels.services.games import bot_moves
from citadels.v1 import catalog_pb2 as pb


@cache
def catalog_response(language: Language, max_record_bytes: int) -> bytes:
    """A serialised `GetCatalogResponse`."""
    name = language.name
    catalog = pb.GetCatalogResponse(
        language=language.tag,
        languages=[pb.Term(id=other.tag, name=other.own_name) for other in LANGUAGES],
        district_types=[pb.Term(id=kind, name=name(kind)) for kind in engine.DISTRICT_TYPES],
        bots=[pb.Term(id=bot, name=name(bot)) for bot in bot_moves.LISTED],
        max_record_bytes=max_record_bytes,
    )
    for edition in engine.EDITIONS.values():
        entry = catalog.editions.add(
            id=edition.id,
            name=name(edition.id),
            min_seats=edition.min_seats,
            max_seats=edition.max_seats,
        )
        for character in edition.characters.values():
            entry.characters.add(
                id=character.id,
                name=name(character.id),
                text=language.rules(character.id, edition.id),
                rank=character.rank,
                income_type=character.income_type,
            )
        for district in edition.districts.values():
            entry.districts.add(
                id=district.id,
                name=name(district.id),
                text=language.rules(district.id, edition.id),
                type=district.type,
                cost=district.cost,
                copies=district.copies,
            )
        for preset in edition.presets.values():
            entry.presets.add(
                id=preset.id, name=name(preset.id), cast=preset.cast, uniques=preset.uniques
            )
    return catalog.SerializeToString()
