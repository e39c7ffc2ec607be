"""Following many games on one stream: the public feed, and all of a player's own."""
