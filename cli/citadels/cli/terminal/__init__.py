"""What the terminal client shows and reads."""
