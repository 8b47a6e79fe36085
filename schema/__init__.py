"""GraphQL types, with nested fields on batched loaders."""

# The domain's enums must be described before any type that uses one.
from workseal.schema import enums as enums
