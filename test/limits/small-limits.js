// Loaded into a server before it starts, so that a test can reach limits that take thousands of sockets or many seconds.
import { slowestPace } from "../../dist/server/admission/intake.js";
import { connectionQuota } from "../../dist/server/admission/quotas.js";
import { strangerLimits } from "../../dist/server/admission/strangers.js";

Object.assign(connectionQuota.limits, { token: 3, project: 4, node: 6 });
Object.assign(strangerLimits, { connections: 20, waitMs: 1500 });
slowestPace.ms = 1500;
