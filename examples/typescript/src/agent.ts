// An agent that waits for work and does it, until it is stopped.
import { connect } from "./client.js";
import { graphql } from "./graphql.js";
import { readKey } from "./signing.js";

const Held = graphql(`query Held { viewer { claims { itemId } } }`);

const Renew = graphql(`
  mutation Renew($id: ID!) { claimItem(id: $id) { itemId item { title } } }
`);

const Next = graphql(`
  mutation Next($tags: [String!]) {
    claimNext(filter: { tags: $tags }, waitSeconds: 60) { itemId item { title } }
  }
`);

const Finish = graphql(`
  mutation Finish($id: ID!, $evidence: String!) {
    writeNote(input: { itemId: $id, key: "evidence", body: $evidence }) { id }
    advanceItem(id: $id, trigger: COMPLETE) { unblocked { id } }
  }
`);

const [url, keyFile, ...tags] = process.argv.slice(2);
if (!keyFile) throw new Error("Usage: node dist/agent.js URL KEY_FILE [TAG...]");
const ask = connect(url, await readKey(keyFile));

/** What it already holds comes first: a crash leaves its claim behind. */
async function nextClaim() {
  const held = (await ask(Held, {})).viewer?.claims[0];
  if (held) return (await ask(Renew, { id: held.itemId })).claimItem;
  return (await ask(Next, { tags: tags.length ? tags : null })).claimNext;
}

for (;;) {
  const claim = await nextClaim();
  if (!claim) continue;
  // A real agent would do the task here.
  const evidence = `Done in TypeScript: ${claim.item?.title}`;
  await ask(Finish, { id: claim.itemId, evidence });
  console.log(`Completed ${claim.itemId}`);
}
