"""The errors that this package raises."""


class IdentityError(Exception):
    """Its text is a reason that a person can act on. It never quotes a credential."""


class KeysUnavailableError(IdentityError):
    """The keys could not be had, which says nothing about the signature."""
