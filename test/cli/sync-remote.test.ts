import { Remote } from "../../src/cli/sync/remote.js";

test.each(["../outside", "Tea", ""])("sync refuses a server that names a skill %j", async (name) => {
  const skills = { nodes: [{ id: `project/${name}`, name }], pageInfo: { hasNextPage: false } };
  const remote = new Remote({ request: async () => ({ skills }) }, { label: "latest", only: [] });
  await expect(remote.catalogue()).rejects.toThrow("which is not a valid name");
});
