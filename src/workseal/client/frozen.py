"""Frozen dataclasses whose methods are generated on first use.

Generating them takes a millisecond a class. The client has ninety, and a command uses a few.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, make_dataclass
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T", bound=type)

_METHODS = ("__init__", "__repr__", "__eq__", "__hash__")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(kind: T) -> T:
    """Does what `dataclass(frozen=True)` does."""
    kind.__doc__ = kind.__doc__ or kind.__name__  # Or `dataclass` would work one out, slowly.
    dataclass(frozen=True, init=False, repr=False, eq=False)(kind)
    for name in _METHODS:
        setattr(kind, name, _generating(kind, name))
    return kind


def _generating(kind: Any, name: str) -> Callable[..., Any]:
    def method(self: object, /, *args: Any, **kwargs: Any) -> Any:
        declared = [(each.name, each.type, each) for each in fields(kind)]
        twin = make_dataclass(kind.__name__, declared, frozen=True)
        for each in _METHODS:
            setattr(kind, each, getattr(twin, each))
        return getattr(kind, name)(self, *args, **kwargs)

    return method
