"""`citadels db`."""

import sys
from collections import Counter
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.files import STANDARD_STREAM, NewFile, Overwrite, new_file, on_disk
from citadels.cli.operating.database import (
    DatabaseUrl,
    DataDir,
    chosen_database,
    maintain,
    maintenance_of,
    opened,
    private_database,
    run,
)
from citadels.cli.operating.upkeep import KeepRated, KeepTournaments
from citadels.cli.terminal.plain import plain
from citadels.tables.clock import DAY_MS

app = typer.Typer(help="Look after the database. Nodes can go on serving meanwhile.")


# Taken only to refuse it, or with CITADELS_DATABASE_URL set the wrong database would be saved.
_ForeignUrl = Annotated[str | None, typer.Option(hidden=True)]


@app.command()
def migrate(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Upgrade the database, once older nodes have stopped. `serve` does this too."""

    async def work(url: str) -> None:
        from citadels.services.node.upgrade import upgrade

        async with opened(url) as database:
            await upgrade(database, partial(print, file=sys.stderr))
        print("The schema is up to date.")

    with chosen_database(data_dir, database_url, create=True) as url:
        run(work(url))


@app.command()
def distribute(database_url: DatabaseUrl = None) -> None:
    """Shard the games over a Citus cluster, given its coordinator's URL."""

    async def work(url: str) -> None:
        async with opened(url) as database:
            await database.distribute()
        print("The games are distributed.")

    if not database_url:
        raise CommandError("Give the --database-url of a Citus coordinator.")
    run(work(database_url))


@app.command()
def check(data_dir: DataDir = None, database_url: DatabaseUrl = None) -> None:
    """Fold every game and tournament from its events, and name those that fail."""
    with chosen_database(data_dir, database_url, create=False) as url:
        run(_fold_all(url, rebuild=False))


@app.command()
def rebuild(
    name: Annotated[
        str | None, typer.Argument(help="lists, or a projection of the feed. The default is all.")
    ] = None,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Write the lists and due times again from the events, and projections from the feed."""
    from citadels.services.node.features import PROJECTIONS
    from citadels.services.node.maintenance import LISTS

    async def work(url: str, projection: str) -> None:
        async with maintenance_of(url) as maintenance:
            applied = await maintenance.rebuild(projection)
        if name is not None:  # without one, released scripts expect only the line about games
            print(f"Entries applied to {projection}: {applied}.")

    with chosen_database(data_dir, database_url, create=False) as url:
        for one in [*PROJECTIONS, LISTS] if name is None else [name]:
            if one == LISTS:
                run(_fold_all(url, rebuild=True))
            else:
                run(work(url, one))


@app.command()
def abort(
    game: Annotated[str, typer.Argument(help="The game's id, or its invite code.")],
    discard_unreadable: Annotated[
        bool,
        typer.Option(
            "--discard-unreadable",
            help="First delete, for good, its events from the first one that does not fold.",
        ),
    ] = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """End a game now, as aborted."""

    async def work(url: str) -> None:
        from citadels.services.games.folding import Unreadable

        async with maintenance_of(url) as maintenance:
            try:
                kept = await maintenance.abort(game, discard_unreadable=discard_unreadable)
            except Unreadable as fault:
                raise CommandError(
                    f"{fault} Take a backup, then add --discard-unreadable to end it before that."
                ) from None
        print("The game is aborted." if kept else "The game is deleted: none of it could be read.")

    with chosen_database(data_dir, database_url, create=False) as url:
        run(work(url))


@app.command()
def prune(
    older_than: Annotated[
        float, typer.Option(help="Days since a game ended.", min=0, max=36_500, metavar="DAYS")
    ],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False,
    keep_rated: KeepRated = False,
    keep_tournaments: KeepTournaments = False,
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
) -> None:
    """Delete, for good, whole games that ended long ago."""
    age = round(older_than * DAY_MS)
    count = maintain(
        data_dir,
        database_url,
        lambda site: site.prune(
            age, dry_run=dry_run, keep_rated=keep_rated, keep_tournaments=keep_tournaments
        ),
        read_only=dry_run,
    )
    print(f"Games {'to prune' if dry_run else 'pruned'}: {count}.")


@app.command()
def backup(
    file: NewFile,
    overwrite: Overwrite = False,
    data_dir: DataDir = None,
    database_url: _ForeignUrl = None,
) -> None:
    """Save the private database with its own `pg_dump`, and check that the file can be read."""
    _refuse_url(database_url, "pg_dump")
    with private_database(data_dir, attach=True, create=False) as database:
        with new_file(file, overwrite=overwrite) as draft:
            database.dump(draft)
            size = draft.stat().st_size
        run(_note_backup(database.url, size))
    if file != STANDARD_STREAM:
        print("The backup is written.")


async def _note_backup(url: str, size: int) -> None:
    from citadels.eventstore import Rejected
    from citadels.services.upkeep.logbook import Logbook

    # A backup before an upgrade is of a schema that may lack the log.
    with suppress(Rejected):
        async with opened(url) as database:
            await Logbook(database).note_backup(size)


@app.command()
def restore(
    file: Annotated[
        Path,
        typer.Argument(
            help="A backup, or - for standard input.", exists=True, dir_okay=False, allow_dash=True
        ),
    ],
    data_dir: DataDir = None,
    database_url: _ForeignUrl = None,
) -> None:
    """Load a backup into a new private database."""
    _refuse_url(database_url, "pg_restore")
    with on_disk(file) as backup, private_database(data_dir, attach=True, create=True) as database:
        database.restore(backup)
    print("The backup is restored.")


def _refuse_url(url: str | None, instead: str) -> None:
    if url:
        raise CommandError(
            f"This command is for a --data-dir: for a database with a URL, use {instead}."
        )


async def _fold_all(url: str, *, rebuild: bool) -> None:
    streams, faults = Counter({"game": 0}), Counter[str]()
    async with maintenance_of(url, read_only=not rebuild) as maintenance:
        async for kind, own_id, fault in maintenance.check(rebuild=rebuild):
            streams[kind] += 1
            if fault:
                faults[kind] += 1
                print(plain(f"{own_id}: {fault}"))
    if faults:
        raise CommandError(
            " ".join(
                f"{kind.title()}s that do not fold: {count} of {streams[kind]}."
                for kind, count in faults.items()
            )
        )
    for kind, count in streams.items():
        print(f"{kind.title()}s {'rebuilt' if rebuild else 'that fold'}: {count}.")
