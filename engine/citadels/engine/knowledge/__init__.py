"""What a seat, a spectator or an all-knowing viewer may know of a game."""
