"""An async client for a Citadels server. It knows the API, and none of the rules."""

from citadels.client._client import Client
from citadels.client._daemon import Daemon, Strategy
from citadels.client._error import CitadelsError
from citadels.client._line_of_play import LineOfPlay
from citadels.client._seek import seek
from citadels.client._updates import own_secrets

__all__ = ["CitadelsError", "Client", "Daemon", "LineOfPlay", "Strategy", "own_secrets", "seek"]
