"""What an operator can set about the lobby."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class LobbySettings:
    exhibition: bool = False
