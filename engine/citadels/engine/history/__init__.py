"""Events: how a move is decided into one, and how they fold into a state and are audited."""
