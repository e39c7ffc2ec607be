"""The commands of bot authors."""
