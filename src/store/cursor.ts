import { ServiceError } from "../errors/service-error.js";
import type { Cursor } from "./entries.js";

export function formatCursor({ position, nonce }: Cursor): string {
  return `${nonce}${position.toString(36)}`;
}

export function parseCursor(text: string): Cursor {
  const [, nonce, position] = /^([0-9a-f]{12})([1-9a-z][0-9a-z]{0,9})$/.exec(text) ?? [];
  if (!nonce || !position) throw invalidCursor();
  return { position: Number.parseInt(position, 36), nonce };
}

export function invalidCursor(): ServiceError {
  return new ServiceError(
    "INVALID_CURSOR",
    "This project's log never issued that cursor; the store may have been restored from a backup. Read what you need again, and go on from the cursor that comes with it.",
  );
}
