"""`citadels dataset`: records as Parquet tables."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.files import read_file
from citadels.cli.terminal.plain import plain
from citadels.cli.terminal.progress import progress_bar
from citadels.tables import rows
from citadels.tables.records import BadRecord, heading
from citadels.tables.verify import verified


def dataset(
    records: Annotated[
        list[Path], typer.Argument(metavar="RECORD...", help="Records, or folders of them.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the three files.")],
) -> None:
    """Write Parquet tables of the games, seats and decisions in records, with no server.

    Each record is verified. If one is bad, the folder keeps the tables that it had.
    """
    if find_spec("pyarrow") is None:
        raise CommandError('This command needs pyarrow: install Citadels with its extra "data".')
    from citadels.cli.records.parquet import parquet_tables

    ids: set[str] = set()
    repeats = 0
    out.mkdir(parents=True, exist_ok=True)
    with parquet_tables(out, rows.TABLES) as (games, seats, decisions), progress_bar() as bar:
        for path in bar.track(_files(records), description="Reading"):
            game = _read(path)
            if game.id in ids:
                repeats += 1
                continue
            ids.add(game.id)
            games.add([rows.game(game)])
            seats.add(rows.seats(game))
            decisions.add(rows.decisions(game))
    counts = f"games: {games.rows:,}, seats: {seats.rows:,}, decisions: {decisions.rows:,}"
    print(f"Wrote the tables to {plain(str(out))} ({counts}).")
    if repeats:
        print(f"Records left out, since they repeat a game's id: {repeats:,}.")


def _files(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.is_dir():
            yield path
        elif names := sorted(file.name for file in path.glob("*.jsonl")):
            yield from (path / name for name in names)
        else:
            raise CommandError(f"{path}: the folder has no .jsonl file.")


def _read(path: Path) -> rows.VerifiedRecord:
    try:
        record = read_file(path)
        history = verified(record).history
        game_id, names = heading(record)
    except (BadRecord, CommandError) as error:
        raise CommandError(f"{path}: {error}") from None
    return rows.VerifiedRecord(game_id or history[0].created.seed_hash[:16], names, history)
