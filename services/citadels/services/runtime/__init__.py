"""What every part of a node uses, and which knows nothing of games or players."""
