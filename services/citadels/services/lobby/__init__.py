"""Making tables and sitting down at them."""
