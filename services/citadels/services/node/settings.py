"""What an operator can set. `citadels serve` has a flag for each; see docs/operations.md."""

from dataclasses import dataclass, field

from citadels.services.games.settings import GameSettings
from citadels.services.lobby.settings import LobbySettings
from citadels.services.notices.settings import NoticeOptions
from citadels.services.ports.settings import PortSettings
from citadels.services.review.settings import ReviewSettings
from citadels.services.site.settings import SiteSettings
from citadels.services.upkeep.settings import UpkeepSettings


@dataclass(frozen=True)
class Settings(
    PortSettings,
    GameSettings,
    LobbySettings,
    NoticeOptions,
    ReviewSettings,
    SiteSettings,
    UpkeepSettings,
):
    """Each base class is a part, which a feature asks for by that class."""

    database_url: str = field(repr=False)
    listen_url: str | None = field(default=None, repr=False)
    nats_url: str | None = field(default=None, repr=False)
