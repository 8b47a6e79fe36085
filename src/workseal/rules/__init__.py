"""The domain: frozen values, and pure functions from facts to changes or obstacles."""
