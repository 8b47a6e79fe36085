"""Handling text: quoting it, cutting it into words, counting its tokens, and files' formats."""
