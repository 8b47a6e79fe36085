"""A project's workflow file: the first one, and how a later one differs from that in force."""

import difflib
import json
import os
from pathlib import Path

from workseal.cli.setup.proposals import Tests
from workseal.cli.texts import read_text
from workseal.client.projects import FILE, Project
from workseal.render.errors import Failure

_HEADER = """\
# What work must pass before it is done. Editing this file changes nothing until an owner applies
# it, with `workseal init` or `workseal config FILE`.
"""

_WITHOUT_TESTS = """
work_item_schemas:
  # An item of any type. It is done when somebody says so.
  default:
    lifecycle: auto

# Once the project has tests, add these lines, and `code: required` under `default`. Work is then
# done only when its commit has passed them, been approved and landed.
#
# code:
#   target: {target}
#   reviews: 1
# checks:
#   tests:
#     run: ./run-tests
"""

_WITH_TESTS = """
code:
  target: {target}
  # With a remote, submissions are shared through it, and `land` pushes the target there.
  # remote: origin
  checks: [tests]
  reviews: 1

checks:
  # It runs on a fresh checkout, in a sandbox. Only `setup` has the network.
  tests:
{tests}

work_item_schemas:
  # An item of any other type, or of none. An epic needs no commit once its children have landed.
  default:
    code: required

  # It has no commit, and is done when another actor approves its findings.
  research:
    reviews: 1
    notes:
      - key: findings
        role: work
        required: true
        description: What was found, and how
"""


def first_workflow(target: str, tests: Tests | None) -> str:
    if tests is None:
        return _HEADER + _WITHOUT_TESTS.format(target=_scalar(target))
    lines = [f"setup: {_scalar(tests.setup)}"] if tests.setup else []
    lines.append(f"run: {_scalar(tests.run)}")
    if tests.has_report:
        lines.append("report: junit")
    else:
        lines.append(
            '# If it writes JUnit XML to "$WORKSEAL_REPORT", a test that goes missing is seen.'
        )
        lines.append("# report: junit")
    block = "\n".join(f"    {line}" for line in lines)
    return _HEADER + _WITH_TESTS.format(target=_scalar(target), tests=block)


def _scalar(text: str) -> str:
    """In YAML's single quotes only a quote needs escaping, so a command stays readable."""
    return "'" + text.replace("'", "''") + "'" if text.isprintable() else json.dumps(text)


def require_own_file(project: Project) -> None:
    """Refuse a workflow path that is not a YAML file in the repository.

    A stranger may have committed that path, and `init` would write the file or send it to a server.
    """
    real = Path(os.path.realpath(project.workflow))
    if not real.is_relative_to(project.root):
        why = "leads out of the repository"
    elif ".git" in (part.lower() for part in real.relative_to(project.root).parts):
        why = "is among git's own files"
    elif real.suffix.lower() not in (".yaml", ".yml"):
        why = "is not a .yaml or .yml file"
    else:
        return
    raise Failure(
        f"The workflow {project.workflow} {why}, so nothing was done.",
        f"Keep it in a YAML file of the repository, which `workflow` in {FILE} names.",
    )


def read_workflow(path: Path) -> str:
    return read_text(str(path))


def differences(applied: str | None, text: str) -> list[str]:
    """Return a unified diff. Line endings don't count, since git may change those."""
    old, new = (each.splitlines() for each in (applied or "", text))
    return list(difflib.unified_diff(old, new, "in force", "the file", n=1, lineterm=""))
