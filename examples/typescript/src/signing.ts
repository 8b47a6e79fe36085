// Proves who is calling, with a key file from `workseal actor add NAME`.
import { createHash, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { importJWK, type JWK, type JWTPayload, SignJWT } from "jose";

/** Signs claims as a JWS of this type, which lasts a minute or as long as is given. */
export type Signer = (type: string, claims: JWTPayload, lifetime?: string) => Promise<string>;

export async function readKey(path: string): Promise<Signer> {
  const jwk: JWK & { did?: string } = JSON.parse(await readFile(path, "utf8"));
  const kid = jwk.kid?.startsWith("did:web:") ? jwk.kid : undefined;
  const did = kid?.split("#")[0] ?? jwk.did;
  if (!did) throw new Error(`${path} has no "did". Add the id that \`workseal whoami\` shows.`);
  const alg = jwk.crv === "P-256" ? "ES256" : "Ed25519";
  const key = await importJWK(jwk, alg);

  return (typ, claims, lifetime = "60s") =>
    new SignJWT(claims)
      .setProtectedHeader({ alg, typ, kid })
      .setIssuer(did)
      .setIssuedAt()
      .setExpirationTime(lifetime)
      .sign(key);
}

/** A `fetch` that signs each request. Any GraphQL client that takes a `fetch` can use it. */
export function signingFetch(sign: Signer): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const url = new URL(request.url);
    // A proof is good once, for these very bytes: the body, or a GET's query string.
    const asked = request.body ? await request.clone().arrayBuffer() : null;
    const proof = await sign("workseal-request+jwt", {
      aud: url.origin + url.pathname,
      jti: randomUUID(),
      body: createHash("sha256")
        .update(asked ? Buffer.from(asked) : url.search.slice(1))
        .digest("base64url"),
    });
    request.headers.set("Authorization", `Proof ${proof}`);
    return fetch(request);
  };
}
