"""What a game is made of: its state, facts, moves, errors, and the hooks that cards override."""
