"""Tournaments: a fixed number of rounds, in each of which everyone plays once."""
