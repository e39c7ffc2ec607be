"""Everything about a game but its rules: seats, clocks, and the records of ended games.

Like the engine, it has no I/O, clock or randomness of its own. It is internal to the server and the
`citadels` command: programs use the API.
"""
