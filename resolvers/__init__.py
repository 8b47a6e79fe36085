"""Root fields of the GraphQL API."""
