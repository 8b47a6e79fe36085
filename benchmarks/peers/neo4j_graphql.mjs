// Serves our items through @neo4j/graphql on loopback, with no signature and no trust filter.
// It is run in the folder that has the packages, and prints its port.
import { createServer } from "node:http";
import { Neo4jGraphQL } from "@neo4j/graphql";
import { createYoga } from "graphql-yoga";
import neo4j from "neo4j-driver";

const typeDefs = `
  type Item @node {
    workspace: String!
    id: String!
    title: String!
    role: String!
    blockers: [Item!]! @relationship(type: "BLOCKS", direction: IN)
  }`;
const { WORKSEAL_NEO4J_URI: uri, WORKSEAL_NEO4J_PASSWORD: password } = process.env;
const driver = neo4j.driver(uri, neo4j.auth.basic("neo4j", password), { telemetryDisabled: true });
const schema = await new Neo4jGraphQL({ typeDefs, driver }).getSchema();
const context = { sessionConfig: { database: "neo4j" } };
const server = createServer(createYoga({ schema, context, graphiql: false, logging: false }));
server.listen(0, "127.0.0.1", () => process.stdout.write(`${server.address().port}\n`));
