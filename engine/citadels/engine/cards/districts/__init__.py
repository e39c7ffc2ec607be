"""The districts, grouped by what they do."""
