"""The one error that this package raises."""


class IdentityError(Exception):
    """Its text is a reason that a person can act on. It never quotes a credential."""
