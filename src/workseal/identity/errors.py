"""The errors that this package raises."""


class IdentityError(Exception):
    """A key, id or credential is unusable. The message says why, and never quotes a credential."""


class KeysUnavailableError(IdentityError):
    """The keys could not be fetched, so the signature is neither good nor bad."""


class WrongDid(IdentityError):
    """A private JWK names a DID that is not its key's."""
