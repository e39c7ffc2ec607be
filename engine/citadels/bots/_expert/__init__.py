"""The expert bot: a learnt policy and value, and a search of sampled games. See docs/bots.md."""
