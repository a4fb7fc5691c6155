import { join } from "node:path";
import { expect, test } from "vitest";
import { HOST_DRIVERS, inTurn, requestText } from "../support/hosts.js";
import { CLI, sandbox } from "../support/sandbox.js";
import { skill } from "../support/tree.js";

test("Claude Code, started in a subfolder, finds, loads and reads a skill through the server", async () => {
  const host = HOST_DRIVERS.find(({ id }) => id === "claude");
  const kitbag = { command: process.execPath, args: [CLI, "mcp", "--host", "claude"] };
  const box = sandbox({
    project: {
      ".mcp.json": JSON.stringify({ mcpServers: { kitbag } }),
      "orchard/.kitbag/skills/prune/SKILL.md": skill("prune", {
        description: "Prune quince trees.",
        body: "Cut at dawn.",
      }),
      "orchard/.kitbag/skills/prune/tools.md": "Bring the long shears.",
    },
  });
  const script = inTurn(
    host.mcpCall("kitbag", "skill_match", { task: "prune a quince tree" }),
    host.mcpCall("kitbag", "skill_load", { id: "prune" }),
    host.mcpCall("kitbag", "skill_read_resource", { id: "prune", path: "tools.md" }),
  );
  const { home, project } = box;
  const { requests } = await host.run({
    home,
    project,
    cwd: join(project, "orchard"),
    prompt: "Go",
    script,
    trusted: true,
  });

  const [first, last] = [requests[0], requests.at(-1)].map(requestText);
  // Claude Code sends its first request without a server that is still starting, and adds the instructions later.
  expect(last).toContain("call skill_match");
  for (const text of ["Prune quince trees.", "Cut at dawn.", "Bring the long shears."]) {
    expect(first).not.toContain(text);
    expect(last).toContain(text);
  }
  expect((await box.json("journal")).events).toMatchObject([{ id: "prune", surface: "mcp", host: "claude" }]);
});
