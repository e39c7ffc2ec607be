"""One log of all games' milestones, and the projections that follow it."""
