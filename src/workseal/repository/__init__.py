"""The side of Workseal that has the code: git, the sandbox, the checker and the merge queue.

The server never runs any of this. It learns what happened here only through the client.
"""
