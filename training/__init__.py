"""Trains the expert bot's networks. It is not part of the wheel. See docs/bots.md."""
