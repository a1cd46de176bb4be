import type { ReactNode } from "react";
import type { Tone } from "./badge.js";
import { Visible } from "./visible.js";

export function Notice({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | undefined }) {
  return (
    error && (
      <Notice tone="bad">
        <Visible text={error.message} />
      </Notice>
    )
  );
}
