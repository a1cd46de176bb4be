import { Caller, edit } from "../kit/caller.js";
import { skillMd } from "../kit/samples.js";
import { useServer } from "../kit/server.js";

const server = useServer({ own: true });
const FORBIDDEN = [{ code: "FORBIDDEN" }];

test("a token is one user with one role in one project", async () => {
  const admin = await server.newProject(" Kitchen ");
  const expiresAt = new Date(Date.now() + 3_600_000).toISOString();
  const { secret, token } = await admin.succeed(
    "createToken",
    { name: "laptop", user: " Ada ", role: "MAINTAINER", expiresAt },
    "secret token { name user role expiresAt }",
  );
  expect(token).toEqual({ name: "laptop", user: "ada", role: "MAINTAINER", expiresAt });
  expect(await new Caller(server, secret).query("{ viewer { project user role } }")).toEqual({
    viewer: { project: "kitchen", user: "ada", role: "MAINTAINER" },
  });
});

test.each([
  ["READER", { save: FORBIDDEN, editable: false, token: FORBIDDEN }],
  ["EDITOR", { save: [], editable: true, token: FORBIDDEN }],
  ["MAINTAINER", { save: [], editable: true, token: FORBIDDEN }],
  ["ADMIN", { save: [], editable: true, token: [] }],
] as const)("what a %s may do", async (role, { save, editable, token }) => {
  const admin = await server.newProject();
  await admin.create("project/tea");
  const ada = await admin.invite("ada", role);
  const files = [{ path: "SKILL.md", content: skillMd("new") }];

  expect({
    skill: await ada.skill("tea", "editable"),
    createShared: await ada.refusal("createSkill", { skillId: "project/new", files }),
    createOwn: await ada.refusal("createSkill", { skillId: "user/new", files }),
    update: await ada.refusal("updateSkill", { skillId: "project/tea", ...edit("Boil", "Warm") }),
    register: await ada.refusal("registerAgent", { agentId: "bot" }),
    load: await ada.load("bot", ["tea"]),
    refresh: await ada.query("mutation { refreshSkills { results { source } userErrors { code } } }"),
    createToken: await ada.refusal("createToken", { name: "new", user: "ada", role: "READER" }),
    createProject: await ada.refusal("createProject", { name: "new", adminUser: "ada" }),
  }).toEqual({
    skill: { editable },
    createShared: save,
    createOwn: save,
    update: save,
    register: [],
    load: [{ outcome: "LOADED" }],
    refresh: { refreshSkills: { results: [], userErrors: [] } },
    createToken: token,
    createProject: FORBIDDEN,
  });
});

test("an admin of the default project is not the root", async () => {
  const admin = await server.root.invite("admin", "ADMIN");
  expect(await admin.refusal("createProject", { name: "new", adminUser: "admin" })).toEqual(FORBIDDEN);
});

test("users list their own tokens, and admins the project's", async () => {
  const admin = await server.newProject();
  const ada = await admin.invite("ada");
  const bob = await admin.invite("bob");
  const users = async (caller) =>
    (await caller.query("{ tokens { nodes { user } } }")).tokens.nodes.map(({ user }) => user).sort();
  expect(await users(ada)).toEqual(["ada"]);
  expect(await users(admin)).toEqual(["ada", "admin", "bob"]);

  expect(await admin.succeed("revokeToken", { tokenId: bob.tokenId }, "deletedId")).toEqual({ deletedId: bob.tokenId });
  expect(await users(admin)).toEqual(["ada", "admin"]);
  expect(await admin.refusal("revokeToken", { tokenId: bob.tokenId })).toEqual([{ code: "NOT_FOUND" }]);
});

test("neither another user nor another project's admin can revoke a token", async () => {
  const admin = await server.newProject();
  const [ada, bob, stranger] = [await admin.invite("ada"), await admin.invite("bob"), await server.newProject()];
  expect(await bob.refusal("revokeToken", { tokenId: ada.tokenId })).toEqual([
    { code: expect.stringMatching(/^(FORBIDDEN|NOT_FOUND)$/) },
  ]);
  expect(await stranger.refusal("revokeToken", { tokenId: ada.tokenId })).toEqual([{ code: "NOT_FOUND" }]);
  expect(await ada.query("{ viewer { user } }")).toEqual({ viewer: { user: "ada" } });
});

test.each([
  ["a user name with a slash", { user: "ada/bob" }],
  ["an expiry in the past", { expiresAt: "2001-01-01T00:00:00Z" }],
])("a token with %s is refused", async (_, input) => {
  const admin = await server.newProject();
  expect(await admin.refusal("createToken", { name: "laptop", user: "ada", role: "READER", ...input })).toEqual([
    { code: "INVALID_INPUT" },
  ]);
});

test.each([
  ["default", "ALREADY_EXISTS"],
  ["DEFAULT", "ALREADY_EXISTS"],
  ["two words", "INVALID_INPUT"],
])("a project named %j is %s", async (name, code) => {
  expect(await server.root.mutate("createProject", { name, adminUser: "ada" }, "secret userErrors { code }")).toEqual({
    secret: null,
    userErrors: [{ code }],
  });
});
