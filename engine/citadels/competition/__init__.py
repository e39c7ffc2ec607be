"""The arithmetic of playing for a result, with no I/O."""
