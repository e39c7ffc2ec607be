"""The pictures that links to games and tournaments show."""
