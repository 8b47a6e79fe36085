"""WORKSEAL_IDENTITY_FILE into a `WebPolicy`. It may be Task Orchestrator's whole config.yaml.

Only `actor_authentication` is read, and whatever is not understood there stops the start.
"""

import ssl
from collections.abc import Callable, Iterator
from pathlib import Path

from workseal.identity import fetching, key_sets, locations
from workseal.identity.actor_ids import check_issuer
from workseal.identity.errors import IdentityError
from workseal.identity.policies import DidPolicy, Freshness, TokenIssuer, WebPolicy
from workseal.identity.public_keys import ALGORITHMS
from workseal.refusals import Code, Obstacle, Refusal
from workseal.rules.config.reader import MAX_BYTES
from workseal.server import logs
from workseal.text.yaml_fields import Field
from workseal.text.yaml_tree import Faults, List, parse_yaml

_NAME = "WORKSEAL_IDENTITY_FILE"
_MAX_SECONDS = 365 * 86_400
_DISCOVERY_PATH = "/.well-known/openid-configuration"
_DEFAULT = Freshness()

_ALGORITHMS = {name.lower(): name for name in ALGORITHMS} | {"eddsa": "Ed25519"}
_DEGRADED_MODES = dict.fromkeys(("reject", "accept-cached", "accept-self-reported"))
_JWKS_SOURCES = ("jwks_path", "jwks_uri", "oidc_discovery")
_DID_SOURCES = ("did_allowlist", "did_pattern")
_DID_FLAGS = ("require_sub_match", "did_strict_relationship", "did_loose_kid_match")
_FLAGS = ("stale_on_error", *_DID_FLAGS)
_OTHER_KEYS = ("type", "algorithms", "issuer", "audience", "cache_ttl_seconds")


def read_identity_file(path: Path) -> WebPolicy:
    """Raises a `Refusal` that lists every fault. Relative paths start at the file's folder."""
    faults = Faults(_NAME)
    tree = parse_yaml(_text_of(path), MAX_BYTES, faults)
    root = Field(tree, path="", line=tree.line, faults=faults)
    section = root["actor_authentication"]
    if section.is_empty:
        root.fault("has no actor_authentication", f"Add that section, or unset {_NAME}.")
    ours = ("private_hosts", "ca_file", "max_stale_seconds")
    section.has_keys(optional=("enabled", "degraded_mode_policy", "verifier", *ours))
    # Neither changes anything: signatures are always checked, and each workspace says what an
    # unverified caller may do.
    section["enabled"].flag(default=True)
    section["degraded_mode_policy"].choice(_DEGRADED_MODES, None)

    max_stale = section["max_stale_seconds"].number(_MAX_SECONDS) or _DEFAULT.max_stale_seconds
    dids, issuers = _verifiers(section["verifier"], path.parent, max_stale)
    policy = WebPolicy(
        dids=dids or DidPolicy(freshness=Freshness(max_stale_seconds=max_stale)),
        issuers=issuers,
        private_hosts={_host(field) for field in section["private_hosts"].items()},
        ca_certificates=_certificates(section["ca_file"], path.parent),
    )
    faults.require_none()
    if ignored := list(_ignored_keys(root)):
        logs.log.warning("the identity file has keys that change nothing", keys=ignored)
    return policy


def _ignored_keys(root: Field) -> Iterator[str]:
    """Task Orchestrator's file may have them, so they are no fault."""
    section = root["actor_authentication"]
    yield from (key for key in root.entries() if key != "actor_authentication")
    for key in ("enabled", "degraded_mode_policy"):
        yield from [f"actor_authentication.{key}"] if key in section.entries() else ()
    given = section["verifier"]
    for field in given.items() if isinstance(given.node, List) else [given]:
        is_for_dids = any(not field[name].is_empty for name in _DID_SOURCES)
        unused = () if is_for_dids else _DID_FLAGS
        keys = (key for key in field.entries() if key != "type")
        unread = (key for key in keys if key in unused or not _is_switched_on(field))
        yield from (f"actor_authentication.verifier.{key}" for key in unread)


def _text_of(path: Path) -> str:
    try:
        with path.open(encoding="utf-8") as file:
            return file.read(MAX_BYTES + 1)
    except (OSError, UnicodeError) as error:
        why = error.strerror if isinstance(error, OSError) else "it is not UTF-8"
        message = f"{_NAME} names {path}, which can't be read: {why}."
        raise Refusal(Obstacle(Code.INVALID, message, "Name a YAML file.")) from error


def _verifiers(
    given: Field, folder: Path, max_stale: int
) -> tuple[DidPolicy | None, tuple[TokenIssuer, ...]]:
    """Task Orchestrator has one. Here there may be a list: one for DIDs, and any for issuers."""
    dids, issuers = None, dict[str, TokenIssuer]()
    for field in given.items() if isinstance(given.node, List) else [given]:
        field.has_keys(optional=_JWKS_SOURCES + _DID_SOURCES + _FLAGS + _OTHER_KEYS)
        if not _is_switched_on(field):
            continue
        flags = {name: field[name].flag(default=True) for name in _FLAGS}
        ttl = field["cache_ttl_seconds"].number(_MAX_SECONDS) or _DEFAULT.ttl_seconds
        freshness = Freshness(ttl, max_stale if flags["stale_on_error"] else 0)
        sources = [name for name in _JWKS_SOURCES if not field[name].is_empty]
        is_for_dids = any(not field[name].is_empty for name in _DID_SOURCES)
        if len(sources) + is_for_dids != 1:
            remedy = f"Give one of {', '.join(_JWKS_SOURCES)}, or {' and '.join(_DID_SOURCES)}."
            field.fault("must have exactly one source of keys", remedy)
        elif is_for_dids:
            if dids:
                field.fault("is a second verifier for DIDs", "Merge the two.")
            dids = _did_policy(field, flags, freshness)
        else:
            issuer = _issuer(field, sources[0], folder, freshness)
            if issuers.setdefault(issuer.name, issuer) is not issuer:
                field.fault("repeats an issuer", "Give each issuer one source of keys.")
    return dids, tuple(issuers.values())


def _is_switched_on(field: Field) -> bool:
    if field["type"].node is None and field.entries():
        field.fault("has no type", "Add `type: jwks` to it, or `type: noop` to switch it off.")
    return field["type"].choice({"jwks": True, "noop": False}, default=False)


def _did_policy(field: Field, flags: dict[str, bool], freshness: Freshness) -> DidPolicy:
    if not field["issuer"].is_empty:
        field["issuer"].fault("is not for DIDs, which issue their own", "Use did_allowlist.")
    pattern = field["did_pattern"]
    return DidPolicy(
        algorithms=_algorithms(field["algorithms"]),
        audience=field["audience"].text(),
        freshness=freshness,
        allowlist={_checked(did, locations.document_url) for did in field["did_allowlist"].items()},
        pattern=None if pattern.is_empty else _checked(pattern, _check_pattern),
        checks_subject=flags["require_sub_match"],
        checks_purpose=flags["did_strict_relationship"],
        tries_sole_key=flags["did_loose_kid_match"],
    )


def _issuer(field: Field, source: str, folder: Path, freshness: Freshness) -> TokenIssuer:
    location: str | Path
    if source == "jwks_path":
        location = folder / _checked(field[source], lambda name: _check_jwks_file(folder / name))
    else:
        location = _checked(field[source], locations.check_url)

    name, is_discovered = "", source == "oidc_discovery"
    if not field["issuer"].is_empty:
        name = _checked(field["issuer"], check_issuer)
    elif is_discovered and str(location).endswith(_DISCOVERY_PATH):
        name = str(location).removesuffix(_DISCOVERY_PATH)
    else:
        field.fault("has no issuer", "Add `issuer:`, as in its tokens. Actors' ids begin with it.")
    return TokenIssuer(
        algorithms=_algorithms(field["algorithms"]),
        audience=field["audience"].text(),
        freshness=freshness,
        name=name,
        location=location,
        is_discovered=is_discovered,
    )


def _algorithms(field: Field) -> tuple[str, ...]:
    if not (named := field.items()):
        field.fault("must list the algorithms to accept", "Write [EdDSA] or [RS256], say.")
    return tuple(dict.fromkeys(name.choice(_ALGORITHMS, "") for name in named))


def _host(field: Field) -> str:
    host = (field.text() or "").lower()
    if not locations.is_host_name(host):
        field.fault("must be a host name", "Give no port, wildcard or IP address.")
    return host


def _certificates(field: Field, folder: Path) -> str | None:
    if (name := field.text()) is None:
        return None
    try:
        # Bundles often have comments that aren't ASCII, which `cadata` refuses.
        pem = (folder / name).read_text("ascii", errors="ignore")
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=pem)
    except (OSError, ValueError):
        field.fault("is not a readable file of certificates", "Name a PEM file.")
        return None
    return pem


def _checked(field: Field, check: Callable[[str], object]) -> str:
    text = field.text() or ""
    try:
        check(text)
    except IdentityError as error:
        field.fault(f"can't be used: {error}", "Correct it.")
    return text


def _check_pattern(pattern: str) -> None:
    locations.document_url(pattern.replace("*", "x"))


def _check_jwks_file(path: Path) -> None:
    if "\0" in str(path) or not key_sets.from_jwks(fetching.read_file(path)).keys:
        raise IdentityError("it names no file with a usable public key")
