"""`workseal demo`: the real runner on a made-up bookshop, with scripted agents.

`shop.toml` has the repository's files, and `backlog.toml` its items and what the agents do.
"""
