"""A row: the plain values that a query takes or gives, and that a line of an export holds."""

from typing import Any

Row = dict[str, Any]
