"""Table talk. It is kept apart from the events, because it must be erasable."""
