"""Editions, presets and positions, and how a game is dealt from them."""
