import { type ApiOptions, connect, connectionNotices } from "./shared/connect.js";
import { describeActor, describeTime } from "./shared/describe.js";
import { colour, plain, print, printJson, warn } from "./shared/output.js";

const KIND_WIDTH = "unlabeled".length;

export async function watch(ids: string[], options: ApiOptions & { after?: string }): Promise<void> {
  const client = await connect(options);
  const after = options.after ?? (await client.cursor());
  const skillIds = ids.length > 0 ? ids : null;
  const notices = connectionNotices(() =>
    warn(`watching ${skillIds?.join(", ") ?? "every skill"}. Press Ctrl-C to stop.`),
  );

  for await (const event of client.skillChanged({ after, skillIds }, notices)) {
    if (options.json) {
      printJson(event);
      continue;
    }
    const { createdAt, kind, skill, version, label, actor } = event;
    const note = kind === "CREATED" || kind === "UPDATED" ? version.changeSummary : label;
    const parts = [
      colour("dim", describeTime(createdAt)),
      colour("cyan", plain(kind.toLowerCase().padEnd(KIND_WIDTH))),
      colour("bold", plain(`${skill.id}@${version.number}`)),
      plain(`by ${describeActor(actor)}${note ? `: ${note}` : ""}`),
    ];
    print(parts.join("  "));
  }
  throw new Error("The server ended the subscription.");
}
