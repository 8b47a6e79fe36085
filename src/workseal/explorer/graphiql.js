// What runs inside GraphiQL's frame.

import { post } from "./api.js";
import { subscribe } from "./socket.js";

const RETRY_MS = 2000;
const FIRST_QUERY = `# Ctrl-Enter runs a query.
# Ctrl-Space completes a name.
{
  viewer { name access }
  ready(first: 5) {
    totalCount
    nodes { id title priority }
  }
}
`;

function fetcher(request, { documentAST, headers } = {}) {
  const operation = documentAST?.definitions.find(
    (each) => each.operation && (each.name?.value ?? null) === (request.operationName ?? null),
  );
  if (operation?.operation !== "subscription") return post(request, headers);
  const authorization = new Headers(headers).get("Authorization");
  return { subscribe: (observer) => ({ unsubscribe: follow(request, authorization, observer) }) };
}

/** Subscribes again after each break, and says so in place of a result. */
function follow(request, authorization, { next, complete }) {
  let [stop, timer, wasBroken] = [null, null, false];

  function onOpen() {
    if (wasBroken) next({ resumed: "Subscribed again. What happened meanwhile may be missing." });
  }

  function onClose(reason) {
    if (!reason) return complete();
    next({ errors: [{ message: `The subscription has stopped. ${reason} Trying again…` }] });
    [wasBroken, timer] = [true, setTimeout(start, RETRY_MS)];
  }

  function start() {
    stop = subscribe(request, { authorization, onOpen, onResult: next, onClose });
  }

  start();
  return () => {
    clearTimeout(timer);
    stop();
  };
}

const { GraphiQL, React, ReactDOM } = globalThis;
ReactDOM.createRoot(document.querySelector("#graphiql")).render(
  React.createElement(GraphiQL, { fetcher, defaultQuery: FIRST_QUERY }),
);
