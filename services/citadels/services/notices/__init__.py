"""Telling a player that a game waits, by Web Push and by e-mail. See docs/playing.md."""
