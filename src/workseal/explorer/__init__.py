"""The web page: ES modules with no build step. `server/explorer.py` serves it."""
