import { type ApiOptions, connect } from "./shared/connect.js";
import { describeActor, describeTime } from "./shared/describe.js";
import { everyPage, found } from "./shared/look-up.js";
import { ListVersionsDocument, SkillLabelsDocument } from "./shared/operations.generated.js";
import { printJson } from "./shared/output.js";
import { printTable } from "./shared/table.js";

export async function log(name: string, options: ApiOptions & { limit?: number }): Promise<void> {
  const client = await connect(options);
  const { id, labels } = found((await client.request(SkillLabelsDocument, { id: name })).skill, name);
  const history = await everyPage(
    async (page) => found((await client.request(ListVersionsDocument, { id, ...page })).skill, id).versions,
    options.limit,
  );
  const versions = history.map((version) => ({
    ...version,
    labels: labels.filter((label) => label.version.number === version.number).map((label) => label.name),
  }));
  if (options.json) return printJson(versions);
  const hasCommits = versions.some(({ importedFrom }) => importedFrom?.revision);
  const hasAllowed = versions.some(({ allowed }) => allowed.length > 0);
  printTable(
    [
      "VERSION",
      "LABELS",
      "SAVED",
      "BY",
      ...(hasCommits ? ["COMMIT"] : []),
      ...(hasAllowed ? ["ALLOWED"] : []),
      "SUMMARY",
    ],
    versions.map(({ number, labels, createdAt, author, importedFrom, allowed, redacted, changeSummary }) => [
      number,
      labels.join(","),
      describeTime(createdAt),
      describeActor(author),
      ...(hasCommits ? [importedFrom?.revision?.slice(0, 12) ?? ""] : []),
      ...(hasAllowed ? [allowed.join(",")] : []),
      redacted ? "(redacted)" : (changeSummary ?? ""),
    ]),
  );
}
