"""Reviews of ended games, hints, and live chances. See docs/bots.md."""
