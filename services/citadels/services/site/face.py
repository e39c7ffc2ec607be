"""What the site is called, and where others find it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Site:
    name: str
    url: str  # what every link starts with. It has no slash at its end
    url_is_guessed: bool  # the operator gave none, so it is this machine's address
    members_only: bool
