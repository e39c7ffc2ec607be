"""What an operator can set about the site."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class SiteSettings:
    site_name: str = "Citadels"
    site_url: str = ""  # with no slash at its end
    site_pages: Path | None = None
    members_only: bool = False
