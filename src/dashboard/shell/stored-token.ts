import { useSyncExternalStore } from "react";
import { basePath } from "./base-path.js";

/** Two servers under one host share its storage, and neither should be sent the other's token. */
const KEY = `skillwire.token${basePath}`;

/** `/#token=TOKEN` signs in, and the token then leaves the address bar and the history. */
function takeTokenFromAddress(): void {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    storeToken(decodeURIComponent(token));
  } catch {
    // A token may hold a bare percent sign.
    storeToken(token);
  }
}

export function storeToken(token: string | null): void {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent("storage", { key: KEY }));
}

function subscribe(listener: () => void): () => void {
  addEventListener("storage", listener);
  return () => removeEventListener("storage", listener);
}

export function useStoredToken(): string | null {
  return useSyncExternalStore(subscribe, () => localStorage.getItem(KEY));
}

takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
