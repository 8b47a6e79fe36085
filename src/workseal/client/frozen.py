"""Frozen dataclasses whose methods are generated on first use.

Generating them takes a millisecond a class. The client has ninety, and a command uses a few.
"""

from collections.abc import Callable
from dataclasses import FrozenInstanceError, dataclass, field, fields, is_dataclass, make_dataclass
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T", bound=type)

_METHODS = ("__init__", "__repr__", "__eq__", "__hash__")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(kind: T) -> T:
    """Does what `dataclass(frozen=True)` does."""
    kind.__doc__ = kind.__doc__ or kind.__name__  # Or `dataclass` would work one out, slowly.
    is_derived = is_dataclass(kind)  # `dataclass` refuses an unfrozen child of a frozen class.
    dataclass(frozen=is_derived, init=False, repr=False, eq=False)(kind)
    vars(kind)["__dataclass_params__"].frozen = True
    for name in ("__setattr__", "__delattr__"):
        setattr(kind, name, _refuse)
    for name in _METHODS:
        setattr(kind, name, _generating(kind, name))
    return kind


def _refuse(self: object, name: str, value: object = None) -> None:
    raise FrozenInstanceError(f"cannot change the field {name!r}")


def _generating(kind: Any, name: str) -> Callable[..., Any]:
    def method(self: object, /, *args: Any, **kwargs: Any) -> Any:
        declared = [(each.name, each.type, each) for each in fields(kind)]
        twin = make_dataclass(kind.__name__, declared, frozen=True)
        for each in _METHODS:
            setattr(kind, each, getattr(twin, each))
        return getattr(kind, name)(self, *args, **kwargs)

    return method
