// `graphql(text)` gives a document whose result and variables are typed from the schema.
import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./graphql-env.js";

export const graphql = initGraphQLTada<{
  introspection: introspection;
  scalars: { Count: number; DateTime: string; JSON: unknown; Seq: number };
}>();

export type ErrorCode = ReturnType<typeof graphql.scalar<"ErrorCode">>;
