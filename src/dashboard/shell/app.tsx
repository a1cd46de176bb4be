import { useEffect, useState } from "react";
import { type Client as Cache, Provider } from "urql";
import { createClient } from "../../client/create-client.js";
import { hasCode } from "../../client/skillwire-error.js";
import { createCache } from "../live/cache.js";
import { ViewerDocument } from "../live/operations.generated.js";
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

  useEffect(() => {
    let close = () => {};
    const start = async () => {
      // Until the server answers, however long it is away: an outage is no reason to sign out.
      const patient = createClient({ url: serverUrl, token, retryForMs: Number.POSITIVE_INFINITY });
      close = patient.close;
      const { viewer } = await patient.request(ViewerDocument);
      const client = createClient({ url: serverUrl, token });
      const signals = new Signals();
      close = client.close;
      onProblem(undefined);
      setOpen({ session: { client, signals, viewer, signOut: () => storeToken(null) }, cache: createCache(client) });
      await signals.follow(client);
    };
    start().catch((error: Error) => {
      if (hasCode(error, "CLOSED")) return;
      // Only a refusal costs the token: a proxy's error page or a fault in the server says nothing about it.
      if (!hasCode(error, "UNAUTHENTICATED")) return setFailure(error.message);
      onProblem(error.message);
      storeToken(null);
    });
    return () => close();
  }, [token, onProblem]);

  if (failure) {
    return (
      <main>
        <Failure problem={failure} />
      </main>
    );
  }
  if (!open) return <output className="splash">Connecting…</output>;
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
