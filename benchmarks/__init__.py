"""Measures the server beside its peers and floors. docs/performance.md gives the method."""
