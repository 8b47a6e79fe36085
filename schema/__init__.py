"""GraphQL types, with nested fields on batched loaders."""
