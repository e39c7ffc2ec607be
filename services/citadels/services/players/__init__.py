"""Who the players are: their names and their tokens."""
