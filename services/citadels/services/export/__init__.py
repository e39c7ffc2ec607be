"""A copy, for a player, of everything that is stored about them."""
