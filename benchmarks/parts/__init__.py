"""The parts of a run. Each has a `measure` that takes the rig and returns its figures."""
