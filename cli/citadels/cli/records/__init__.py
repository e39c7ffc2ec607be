"""The commands for games that have been played, on a server or in a file."""
