"""Bots: players that see one seat's view and choose its move. See docs/bots.md."""

from citadels.bots._bot import Bot, BotError
from citadels.bots._loading import BOTS, load
from citadels.bots._playing import play

__all__ = ["BOTS", "Bot", "BotError", "load", "play"]
