"""The operator's commands, which run a node and look after its database."""
