"""An async client for a Citadels server. It knows the API, and none of the rules."""

from citadels.client._client import Client
from citadels.client._error import CitadelsError

__all__ = ["CitadelsError", "Client"]
