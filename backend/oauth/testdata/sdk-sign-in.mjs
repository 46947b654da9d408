// Signs in to each server named in the arguments with the official TypeScript SDK, and exits with 1 if one fails.
import { createRequire } from "node:module";

const require = createRequire(new URL("../../../frontend/", import.meta.url));
const { auth, extractWWWAuthenticateParams } = require("@modelcontextprotocol/sdk/client/auth.js");

const redirectUrl = "http://127.0.0.1/callback";

for (const serverUrl of process.argv.slice(2)) {
  const kept = {};
  const provider = {
    redirectUrl,
    clientMetadata: { client_name: "sdk", redirect_uris: [redirectUrl] },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => Object.assign(kept, { client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => Object.assign(kept, { tokens }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => Object.assign(kept, { verifier }),
    redirectToAuthorization: (page) => Object.assign(kept, { page }),
  };
  const options = { serverUrl, ...extractWWWAuthenticateParams(await fetch(serverUrl, { method: "POST" })) };
  await auth(provider, options);
  // The redirect is read and not followed, since nothing listens at its address.
  const back = new URL((await fetch(kept.page, { redirect: "manual" })).headers.get("Location"));
  await auth(provider, { ...options, authorizationCode: back.searchParams.get("code") });
}
