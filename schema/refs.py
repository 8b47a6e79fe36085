"""Names for the types that refer to each other in cycles, resolved when the schema is built."""

from typing import Any

from strawberry.types.lazy_type import LazyType


def _ref(module: str, name: str) -> Any:
    return LazyType(name, f"workseal.schema.{module}")


Actor: Any = _ref("actors", "Actor")
Agent: Any = _ref("agents", "Agent")
Attribution: Any = _ref("trust", "Attribution")
Claim: Any = _ref("claims", "Claim")
Event: Any = _ref("events", "Event")
Item: Any = _ref("items", "Item")
ItemConnection: Any = _ref("items", "ItemConnection")
Memory: Any = _ref("memories", "Memory")
Note: Any = _ref("notes", "Note")
Landing: Any = _ref("submissions", "Landing")
