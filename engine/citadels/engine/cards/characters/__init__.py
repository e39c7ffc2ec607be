"""The characters, in one module for each rank."""
