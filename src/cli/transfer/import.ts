import { resolve } from "node:path";
import { openSource } from "../../folder/open-source.js";
import { skipped } from "../../folder/upload-batches.js";
import { type ApiOptions, connect } from "../connect.js";
import { progress } from "../progress.js";
import { report } from "./report.js";
import { uploadSkills } from "./upload.js";

export async function runImport(path: string, options: ApiOptions & { dryRun?: boolean }): Promise<void> {
  const source = await openSource(path, { exclude: [resolve(options.data)] });
  const bar = progress("Importing", source.skills.length);
  try {
    if (source.skills.length === 0) {
      const cause = source.skipped.find(({ byRule }) => !byRule);
      const reason = cause ? `${cause.source}: ${cause.message}` : "A skill is a folder with a SKILL.md.";
      throw new Error(`There are no skills in ${path}. ${reason}`);
    }
    const client = await connect(options);
    const results = await uploadSkills(client, source, options.dryRun ?? false, bar).finally(() => client.close());
    bar.done();
    report(
      [...results, ...source.skipped.map((one) => skipped(one.source, one.message, !one.byRule))],
      ({ skillId, source }) => skillId ?? (source === "." ? path : source),
      options,
    );
  } finally {
    bar.done();
    source.close();
  }
}
