"""The characters and the districts, one class each."""
