"""What an operator can set about backups and pruning. By default there is neither."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class UpkeepSettings:
    backup_dir: Path | None = None
    backup_command: tuple[str, ...] = ()  # writes and checks the file that is named after it
    keep_days: float | None = None
    keep_rated: bool = False
    keep_tournaments: bool = False
