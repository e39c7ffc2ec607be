"""Games in memory and in the store: changing, following and timing them, and who may look."""
