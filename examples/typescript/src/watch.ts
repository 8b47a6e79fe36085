// Prints the log, and then each event as it is written.
import type { ResultOf } from "gql.tada";
import { print } from "graphql";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { graphql } from "./graphql.js";
import { readKey } from "./signing.js";

const Events = graphql(`
  subscription Events($afterSeq: Seq) { events(afterSeq: $afterSeq) { seq kind itemId } }
`);

const [url, keyFile] = process.argv.slice(2);
if (!keyFile) throw new Error("Usage: node dist/watch.js URL KEY_FILE");
const sign = await readKey(keyFile);

const client = createClient({
  url: url.replace(/^http/, "ws"),
  webSocketImpl: WebSocket,
  // A socket takes a token, and is closed when that expires. Each new one gets a fresh token.
  connectionParams: async () => ({ token: await sign("workseal-token+jwt", { aud: url }, "1h") }),
  shouldRetry: () => true,
});

// After a dropped connection, the client subscribes again with these variables as they then are.
const variables = { afterSeq: 0 };
const answers = client.iterate<ResultOf<typeof Events>>({ query: print(Events), variables });
for await (const { data, errors } of answers) {
  if (!data) throw new Error(errors?.[0].message);
  variables.afterSeq = data.events.seq;
  console.log(data.events.seq, data.events.kind, data.events.itemId ?? "");
}
