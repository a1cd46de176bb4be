import { upTo } from "../kit/samples.js";
import { aliased, useCappedServer } from "./capped-server.js";

const server = useCappedServer();

test("a token may make 6,000 saves a minute and no more", async () => {
  const admin = await server.newProject();
  await admin.create("project/tea");
  const ada = await admin.invite("ada");
  // Each of these is refused for its missing text, after it has been counted, so that 6,000 take little time.
  const save =
    'updateSkill(input: { skillId: "project/tea", fileEdits: [{ path: "SKILL.md", edits: [{ find: "Stir", replace: "" }] }] }) { saved }';
  const hundred = () => ada.request(`mutation { ${aliased(100, save)} }`);

  const startedAt = performance.now();
  let [allowed, errors] = [0, undefined];
  for (const _ of upTo(600)) {
    ({ errors } = await hundred());
    if (errors) break;
    allowed += 100;
  }
  const earnedBack = (performance.now() - startedAt) / 10;

  expect(errors?.[0]).toMatchObject({
    message: expect.stringContaining("6000 saves a minute"),
    extensions: { code: "RATE_LIMITED", retryAfterSeconds: 1 },
  });
  expect(allowed).toBeGreaterThanOrEqual(6000);
  expect(allowed).toBeLessThanOrEqual(6000 + earnedBack);
}, 180_000);
