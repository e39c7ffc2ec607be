"""Shows a record's game as a server would, with no server."""

from pathlib import Path

from citadels.cli.errors import CommandError
from citadels.cli.files import read_file
from citadels.engine.text import find_language
from citadels.services.games.access import Perspective, eyes
from citadels.services.presenting.catalog import catalog_response
from citadels.services.presenting.updates import record_updates
from citadels.tables import records
from citadels.tables.refusal import Refusal
from citadels.tables.verify import verified
from citadels.v1.catalog_pb2 import GetCatalogResponse
from citadels.v1.replay_pb2 import ReplayGameResponse
from citadels.v1.table_pb2 import Update


def replay_file(
    path: Path, perspective: Perspective, language_tag: str
) -> tuple[GetCatalogResponse, list[Update]]:
    """The catalogue and every update, once the record has been verified."""
    language = find_language(language_tag)
    record = read_file(path)
    try:
        history = verified(record).history
        viewer = eyes(perspective, history[-1], "")
        game_id, names = records.heading(record)
    except Refusal as refusal:
        raise CommandError(f"{path}: {language.refusal(refusal.sentence)}") from None
    responses = record_updates(game_id, history, names, viewer, language)
    updates = [ReplayGameResponse.FromString(response).update for response in responses]
    return GetCatalogResponse.FromString(catalog_response(language, max_record_bytes=0)), updates
