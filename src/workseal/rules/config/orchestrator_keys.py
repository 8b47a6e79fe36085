"""Keys of Task Orchestrator 4.0 that steer its own runs and agents, and have no effect here."""

from workseal.text.yaml_fields import Field

OF_A_SCHEMA = ("seats", "builds")
OF_A_TRAIT = ("seats", "builds", "dispatch", "applies_when")
OF_A_NOTE = ("seat", "shared", "lane", "skill_mode")

_OF_A_SEAT = (
    *("name", "phase", "enters", "writes", "after"),
    *("reads_exclude", "transitions", "rules", "skills"),
)


def check(owner: Field) -> None:
    """Check their shape, since one stray indent could otherwise hide a gate inside one of them."""
    for seat in owner["seats"].items():
        seat.has_keys(optional=_OF_A_SEAT)
    owner["dispatch"].has_keys(optional=("queue", "work", "review"))
    for profile in owner["dispatch"].entries().values():
        profile.has_keys(optional=("agent", "model", "effort", "seats"))
    owner["lane"].has_keys(optional=("output", "after"))
    for key in ("builds", "shared"):
        owner[key].flag(default=False)
    for key in ("applies_when", "seat", "skill_mode"):
        owner[key].text()
