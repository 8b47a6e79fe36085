"""The changes that several mutations make in common. Each logs what it does."""
