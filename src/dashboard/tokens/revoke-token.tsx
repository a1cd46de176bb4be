import { useState } from "react";
import { accepted } from "../../client/skillwire-error.js";
import { type Session, useSession } from "../live/session.js";
import { Button } from "../ui/button.js";
import { FormDialog } from "../ui/dialog.js";
import { Notice } from "../ui/notice.js";
import { hasExpired } from "./expiry.js";
import type { TokenSummaryFragment as Token } from "./operations.generated.js";

/** Reads every page afresh: the user's other admin token may be on another one, or just revoked. */
async function isOwnLastAdminToken({ client, viewer }: Session, token: Token): Promise<boolean> {
  const letsMeIn = (one: Token) => one.user === viewer.user && one.role === "ADMIN" && !hasExpired(one);
  if (!letsMeIn(token)) return false;
  try {
    for await (const other of client.tokens()) if (other.id !== token.id && letsMeIn(other)) return false;
  } catch {
    // With no sight of another token, the warning is the safe answer.
  }
  return true;
}

export function RevokeToken({ token, onRevoked }: { token: Token; onRevoked(): void }) {
  const session = useSession();
  const [asking, setAsking] = useState<{ last: boolean }>();
  const ask = async () => setAsking({ last: await isOwnLastAdminToken(session, token) });
  const revoke = async () => {
    accepted(await session.client.revokeToken({ tokenId: token.id }));
    onRevoked();
  };
  return (
    <>
      <Button tone="quiet" onClick={ask}>
        Revoke <span className="unseen">{token.name}</span>
      </Button>
      {asking && (
        <FormDialog
          title={`Revoke ${token.name}?`}
          action="Revoke token"
          danger
          onSubmit={revoke}
          onClose={() => setAsking(undefined)}
        >
          <p>It stops working at once, and whatever is connected with it is cut off. This cannot be undone.</p>
          {asking.last && (
            <Notice tone="warn">
              This is your last admin token. If you are signed in with it, you are signed out, and it takes another
              admin or the server's root token to let you back in.
            </Notice>
          )}
        </FormDialog>
      )}
    </>
  );
}
