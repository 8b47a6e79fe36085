// Sends a typed operation, and repeats it safely if its answer is lost.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { TadaDocumentNode } from "gql.tada";
import { print } from "graphql";
import type { ErrorCode } from "./graphql.js";
import { type Signer, signingFetch } from "./signing.js";

const ATTEMPTS = 8;

type Failure = { message: string; extensions?: { code?: ErrorCode; retryAfterMs?: number } };

export class Refused extends Error {
  constructor(readonly failure: Failure) {
    super(`${failure.extensions?.code}: ${failure.message}`);
  }
}

export function connect(url: string, sign: Signer) {
  const send = signingFetch(sign);

  return async <Data, Variables>(
    document: TadaDocumentNode<Data, Variables>,
    variables: Variables,
  ): Promise<Data> => {
    const request = {
      method: "POST",
      // Every attempt has the same key, so a mutation is written once.
      headers: { "Content-Type": "application/json", "Idempotency-Key": randomUUID() },
      body: JSON.stringify({ query: print(document), variables }),
    };
    for (let attempt = 1; ; attempt++) {
      try {
        const response = await send(url, request);
        const { data, errors } = (await response.json()) as { data: Data; errors?: Failure[] };
        if (errors) throw new Refused(errors[0]);
        return data;
      } catch (error) {
        const said = error instanceof Refused ? (error.failure.extensions ?? {}) : undefined;
        if ((said && said.code !== "UNAVAILABLE") || attempt === ATTEMPTS) throw error;
        await sleep(said?.retryAfterMs ?? 50 * 2 ** attempt);
      }
    }
  };
}
