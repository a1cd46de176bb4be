import { useServer } from "../kit/server.js";
import { eventually } from "../kit/wait.js";

const server = useServer();

test("a short-lived agent is deleted once it has been offline that long, and never while online", async () => {
  const admin = await server.newProject();
  const expectAgents = (...ids) =>
    eventually(async () =>
      expect((await admin.query("{ agents { nodes { id } } }")).agents.nodes).toEqual(ids.map((id) => ({ id }))),
    );
  await admin.register("lasting");
  await admin.register("connected");
  const memory = await admin.connect().memory("connected");
  await admin.register("connected", [], { expireAfterSeconds: 1 });
  await admin.register("brief", [], { expireAfterSeconds: 1 });

  await expectAgents("connected", "lasting");
  memory.stream.close();
  await expectAgents("lasting");
});
