# Work is done when its commit has passed the tests, been approved and landed. This file is for a
# Python project: put your own commands under `checks`.

code:
  target: main
  # remote: origin
  checks: [tests]
  reviews: 1
  # A change to these that alters what the tests demand needs a person.
  protected: ["tests/**", "conftest.py", "pyproject.toml"]

checks:
  tests:
    setup: python3 -m venv .venv && .venv/bin/pip install -e . pytest
    run: .venv/bin/python -m pytest -q --junitxml="$WORKSEAL_REPORT"
    report: junit
    timeout_seconds: 900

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

traits:
  sensitive:
    reviews: person
