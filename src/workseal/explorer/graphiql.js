// What runs inside GraphiQL's frame.

import { post } from "./api.js";
import { subscribe } from "./socket.js";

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

function fetcher(request, { documentAST } = {}) {
  const operation = documentAST?.definitions.find(
    (each) => each.operation && (each.name?.value ?? null) === (request.operationName ?? null),
  );
  if (operation?.operation !== "subscription") return post(request);
  return {
    subscribe: ({ next, complete }) => ({
      unsubscribe: subscribe(request, { onResult: next, onClose: complete }),
    }),
  };
}

const { GraphiQL, React, ReactDOM } = globalThis;
ReactDOM.createRoot(document.querySelector("#graphiql")).render(
  React.createElement(GraphiQL, { fetcher, defaultQuery: FIRST_QUERY }),
);
