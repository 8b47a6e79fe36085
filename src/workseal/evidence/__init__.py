"""Evidence that a check ran: JUnit reports, in-toto statements and DSSE envelopes.

It needs no server, database or key, so anybody can read what a checker reported.
"""
