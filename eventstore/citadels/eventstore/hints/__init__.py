"""Nodes tell each other what has changed. A hint may be lost, which only delays."""
