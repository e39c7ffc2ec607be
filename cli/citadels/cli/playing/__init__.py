"""The commands of players and spectators."""
