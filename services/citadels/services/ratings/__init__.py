"""Ratings, profiles, the leaderboard, and the best game to watch. See docs/competition.md."""
