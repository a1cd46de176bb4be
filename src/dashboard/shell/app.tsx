import { useEffect, useState } from "react";
import { type Client as Cache, Provider } from "urql";
import { type Client, createClient } from "../../client/create-client.js";
import { withRetries } from "../../client/retry.js";
import { hasCode, isTransient } from "../../client/skillwire-error.js";
import { createCache } from "../live/cache.js";
import { type Session, SessionContext } from "../live/session.js";
import { Signals } from "../live/signals.js";
import { serverUrl } from "./base-path.js";
import { Failure } from "./error-boundary.js";
import { Frame } from "./frame.js";
import { Routes } from "./routes.js";
import { SignIn } from "./sign-in.js";
import { storeToken, useStoredToken } from "./stored-token.js";

export function App() {
  const token = useStoredToken();
  const [problem, setProblem] = useState<string>();
  return token ? <SignedIn key={token} token={token} onProblem={setProblem} /> : <SignIn problem={problem} />;
}

function SignedIn({ token, onProblem }: { token: string; onProblem(problem: string | undefined): void }) {
  const [open, setOpen] = useState<{ session: Session; cache: Cache }>();
  const [failure, setFailure] = useState<string>();
  const [outage, setOutage] = useState<string>();

  useEffect(() => {
    const closing = new AbortController();
    const showOutage = (error: Error): never => {
      if (isTransient(error)) setOutage(error.message);
      throw error;
    };
    let client: Client | undefined;
    const start = async () => {
      client = createClient({ url: serverUrl, token });
      const { viewer: askViewer } = client;
      // Until the server answers, however long it is away: an outage is no reason to sign out.
      const viewer = await withRetries(() => askViewer().catch(showOutage), {
        mayRetry: isTransient,
        forMs: Number.POSITIVE_INFINITY,
        signal: closing.signal,
      });
      const signals = new Signals();
      onProblem(undefined);
      setOpen({ session: { client, signals, viewer, signOut: () => storeToken(null) }, cache: createCache(client) });
      await signals.follow(client);
    };
    start().catch((error: Error) => {
      if (closing.signal.aborted) return;
      // Only a refusal costs the token: a proxy's error page or a fault in the server says nothing about it.
      if (!hasCode(error, "UNAUTHENTICATED")) return setFailure(error.message);
      onProblem(error.message);
      storeToken(null);
    });
    return () => {
      closing.abort();
      client?.close();
    };
  }, [token, onProblem]);

  if (failure) {
    return (
      <main>
        <Failure problem={failure} />
      </main>
    );
  }
  if (!open) return <output className="splash">Connecting… {outage}</output>;
  return (
    <SessionContext value={open.session}>
      <Provider value={open.cache}>
        <Frame>
          <Routes />
        </Frame>
      </Provider>
    </SessionContext>
  );
}
