"""Bots: players that see one seat's view and choose its move. See docs/bots.md."""

from citadels.bots._bot import Bot, BotError
from citadels.bots._loading import BOTS, load
from citadels.bots._playing import play
from citadels.bots._thinker import LEVELS, THINKING_BOTS, think

__all__ = ["BOTS", "LEVELS", "THINKING_BOTS", "Bot", "BotError", "load", "play", "think"]
