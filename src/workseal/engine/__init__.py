"""Commands, and the working set that they change. It knows no database and no GraphQL."""
