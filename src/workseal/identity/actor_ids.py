"""The three forms of an actor's id: a did:key, a did:web, and a token's ISSUER#SUB."""

from workseal.identity.dids import check_did
from workseal.identity.errors import IdentityError
from workseal.identity.locations import WEB_METHOD, document_url

_MAX_PART_LENGTH = 255  # OpenID Connect's limit on a subject.


def check_actor_id(actor_id: str) -> None:
    """Raise IdentityError unless some credential could prove this id. Nothing is fetched."""
    if actor_id.startswith(WEB_METHOD):
        document_url(actor_id)
    elif actor_id.startswith("did:key:"):
        check_did(actor_id)
    elif "#" in actor_id:
        issuer, _, subject = actor_id.partition("#")
        subject_id(issuer, subject)
    else:
        raise IdentityError("it must be a did:key, a did:web, or a token's ISSUER#SUB")


def check_issuer(issuer: str) -> None:
    """Refuse an issuer whose subjects could be mistaken for another issuer's, or for a DID."""
    if not _is_plain(issuer) or "#" in issuer or issuer.startswith("did:"):
        raise IdentityError("an issuer must be one short line that has no # and is not a DID")


def subject_id(issuer: str, subject: object) -> str:
    check_issuer(issuer)
    if not isinstance(subject, str) or not _is_plain(subject):
        raise IdentityError(f"the sub claim must be 1 to {_MAX_PART_LENGTH} printable characters")
    return f"{issuer}#{subject}"


def _is_plain(text: str) -> bool:
    return 0 < len(text) <= _MAX_PART_LENGTH and text.isprintable() and text == text.strip()
