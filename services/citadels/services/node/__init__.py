"""Builds a node's parts, hands each what it needs, and starts and stops them."""
