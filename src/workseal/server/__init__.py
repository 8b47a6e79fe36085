"""HTTP: authentication, limits and health."""
