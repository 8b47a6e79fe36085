"""`workseal run`: takes ready items to landed code with coding agents, while nobody watches.

It is a client of the public API. All that a restart needs is in the graph and in git.
`supervisor.py` has the loop, `attempts.py` one attempt, and `steward.py` the checks and landings.
"""
