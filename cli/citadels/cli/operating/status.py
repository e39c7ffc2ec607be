"""`citadels status`"""

import json
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from citadels.cli.errors import CommandError
from citadels.cli.operating.database import DatabaseUrl, DataDir, maintain

if TYPE_CHECKING:
    from citadels.services.runtime.findings import Finding

_LEAST_FREE = 10**9  # bytes


def status(
    data_dir: DataDir = None,
    database_url: DatabaseUrl = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say whether all is well with a site. The exit status is 0 only if it is."""
    found = maintain(data_dir, database_url, lambda site: site.status(), read_only=True)
    if not database_url:
        found.append(_disk(data_dir))
    unwell = [finding.topic.lower() for finding in found if not finding.well]
    if as_json:
        print(json.dumps({"well": not unwell, "findings": [one._asdict() for one in found]}))
    else:
        for topic, text, well in found:
            print(f"{'ok' if well else 'FAULT':7}{topic:10}{text}")
    if unwell:
        raise CommandError(f"All is not well: see {', '.join(unwell)}.")


def _disk(data_dir: Path | None) -> "Finding":
    from humanize import naturalsize

    from citadels.cli.postgres import default_data_dir
    from citadels.services.runtime.findings import Finding

    free = shutil.disk_usage((data_dir or default_data_dir()).expanduser()).free
    return Finding("Disk", f"{naturalsize(free)} free", well=free >= _LEAST_FREE)
