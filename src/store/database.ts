import type { EventEmitter } from "node:events";
import type { FileHandle } from "node:fs/promises";
import { PrismaClientKnownRequestError, PrismaClientValidationError } from "@prisma/client/runtime/client";
import { Refusal } from "../errors/refusal.js";
import { ServiceError } from "../errors/service-error.js";
import type { Prisma } from "./generated/sqlite/client.js";

export type Client = Prisma.TransactionClient;
export type Work<T> = (client: Client) => Promise<T>;

export interface ClusterEvents {
  /** Another node committed to the project. Only a hint: some are lost. */
  commit: [project: string];
}

/** The other nodes on a shared database. */
export interface Cluster extends EventEmitter<ClusterEvents> {
  readonly nodeId: string;
  /** Those of the nodes whose lease has lapsed. */
  findDead(nodeIds: readonly string[]): Promise<string[]>;
  /** The nodes that have lately fallen silent or cannot save, each with the time when it was last known to be well. */
  findSilent(): Promise<ReadonlyMap<string, number>>;
  /** Says that this node cannot save at present, so that it counts as silent. */
  noteTrouble(): void;
}

/** All that differs between databases. A failure of the database comes out as UNAVAILABLE. */
export interface Database {
  /** Absent when this process is the only one that writes. */
  readonly cluster?: Cluster;
  /** Sees committed rows only. */
  read<T>(work: Work<T>): Promise<T>;
  /** Like `read`, for opening a project: every query sees the same moment of it. */
  snapshot<T>(work: Work<T>): Promise<T>;
  /** One transaction, synced to disk before it resolves. Other nodes are told to catch up on `project`. */
  write<T>(work: Work<T>, project?: string): Promise<T>;
  /** Whether the database took a write within the last few seconds. Cheap, however often it is asked. */
  isWritable(): Promise<boolean>;
  /** Rewrites the files, so that what was deleted is no longer in their bytes. */
  scrub(): Promise<void>;
  /** A consistent copy of the whole store, as a SQLite file for the caller to close. Writes go on meanwhile. */
  backup(): Promise<FileHandle>;
  close(): Promise<void>;
}

// Prisma's defaults (2 s and 5 s) would fail a large save, or one that waits its turn behind it.
export const transactionOptions = { maxWait: 30_000, timeout: 120_000 };

/** Prisma's codes for a statement that would fail again however long one waited. */
const PERMANENT_CODES = new Set<unknown>(["P2002", "P2003", "P2029"]);

/** Drivers report outages in too many forms to list, so it is the faults in our own code that are let through. */
export function asUnavailable(cause: unknown): never {
  const ours = [ServiceError, Refusal, TypeError, PrismaClientValidationError].some((kind) => cause instanceof kind);
  if (ours || (cause instanceof PrismaClientKnownRequestError && PERMANENT_CODES.has(cause.code))) throw cause;
  throw new ServiceError("UNAVAILABLE", "The database is unavailable. Try again shortly.", { cause });
}
