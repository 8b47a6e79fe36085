"""Reads the sections `code` and `checks`, and what a schema or a trait says of them."""

import re

from workseal.rules.config.code import USUAL_TESTS, CheckDefinition, CodeRule, CodeSettings, Reviews
from workseal.rules.values import NAME_LENGTH, NOT_A_BRANCH
from workseal.text.yaml_fields import Field, suggestion
from workseal.text.yaml_tree import List, Scalar

SECTIONS = ("code", "checks")
RULE_KEYS = ("code", "checks", "reviews")
MOST_CHECKS = 20
_MOST_REVIEWS = 10
_LONGEST_COMMAND = 10_000
_CHECK_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


def read_rule(field: Field, root: Field) -> CodeRule:
    """What the schema or trait in `field` asks."""
    rule = CodeRule(
        is_required=field["code"].choice({"required": True, "none": False}, False),
        checks=_check_names(field["checks"], root),
        reviews=_reviews(field["reviews"], default=Reviews()),
    )
    if rule.is_required and root["code"].node is None:
        field["code"].fault("needs a `code:` section", "Add one, with the `target` branch.")
    return rule


def read_settings(root: Field, named_by_rules: set[str]) -> CodeSettings | None:
    """By default every commit must pass each check that no schema or trait names."""
    code, checks = root["code"], root["checks"]
    if code.node is None:
        if checks.node is not None:
            checks.fault("needs a `code:` section", "Add one, with the `target` branch.")
        return None
    code.has_keys(optional=("target", "remote", "checks", "reviews", "protected"))
    protected = _protected(code["protected"])
    definitions = {name: _check(name, each, protected) for name, each in checks.entries().items()}
    if len(definitions) > MOST_CHECKS:
        checks.fault(f"has more than {MOST_CHECKS} checks", "Let one script run several.")
    unnamed = tuple(name for name in definitions if name not in named_by_rules)
    for_all = CodeRule(
        checks=unnamed if code["checks"].is_empty else _check_names(code["checks"], root),
        reviews=_reviews(code["reviews"], default=Reviews(1)),
    )
    target, remote = _git_name(code["target"]) or "main", _git_name(code["remote"])
    return CodeSettings(target, remote, protected, for_all, definitions)


def _check(name: str, field: Field, protected: tuple[str, ...]) -> CheckDefinition:
    if not _CHECK_NAME.fullmatch(name):
        field.fault("has a bad name", "Use up to 64 letters, digits, '_', '.' and '-'.")
    field.has_keys(required=("run",), optional=("setup", "report", "timeout_seconds", "network"))
    return CheckDefinition(
        name=name,
        run=field["run"].name(_LONGEST_COMMAND) or "",
        setup=field["setup"].text(),
        report=field["report"].choice({"junit": "junit", "none": None}, None),
        timeout_seconds=field["timeout_seconds"].number(86_400) or 900,
        network=field["network"].flag(default=False),
        protected=protected,
    )


def _one_or_many(field: Field) -> list[Field]:
    """`checks: tests` is short for `checks: [tests]`."""
    return [field] if isinstance(field.node, Scalar) and not field.is_empty else field.items()


def _check_names(field: Field, root: Field) -> tuple[str, ...]:
    names = {each.name(NAME_LENGTH): each for each in _one_or_many(field)}
    known = root["checks"].entries() if names else {}
    for name, each in names.items():
        if name and name not in known:
            remedy = suggestion(name, known) if known else "Define it under `checks:`."
            each.fault("names a check that is not defined", remedy)
    return tuple(filter(None, names))


def _reviews(field: Field, default: Reviews) -> Reviews:
    if field.is_empty:
        return default
    word = "" if isinstance(field.node, List) else (field.text() or "").strip().lower()
    if word == "person":
        return Reviews(1, needs_person=True)
    if word not in map(str, range(_MOST_REVIEWS + 1)):
        field.fault(f"must be a number from 0 to {_MOST_REVIEWS}, or person", "Write one of those.")
        return default
    return Reviews(int(word))


def _protected(field: Field) -> tuple[str, ...]:
    if field.is_empty:
        return USUAL_TESTS
    patterns = {each.name(1_000) or "": each for each in _one_or_many(field)}
    for pattern, each in patterns.items():
        if pattern.startswith(("./", "../", "#")) or "\\" in pattern or "\n" in pattern:
            each.fault("would match no file", "Write it as in .gitignore, such as tests/**.")
    return tuple(patterns)


def _git_name(field: Field) -> str | None:
    name = None if field.is_empty else field.name(NAME_LENGTH)
    if name and (NOT_A_BRANCH.search(name) or name.startswith("refs/")):
        field.fault("is not a plain name that git takes", "Write one such as main, or origin.")
    return name
