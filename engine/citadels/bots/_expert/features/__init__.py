"""A decision as the networks read it: one row of bytes for the table, and one for each option.

The rows hold only what the deciding seat knows. They are joined from cached pieces, since making
them is most of the cost of a play-out. Any change to them needs new weights.
"""
