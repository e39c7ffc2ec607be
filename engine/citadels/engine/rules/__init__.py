"""Rounds, turns, building and scoring. They name no card."""
