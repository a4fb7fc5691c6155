import { expect, test } from "vitest";
import { sweeps } from "../support/depth.js";
import { HOST_DRIVERS, inTurn, requestText } from "../support/hosts.js";
import { GREETER } from "../support/plugin.js";
import { sandbox } from "../support/sandbox.js";

test.each(HOST_DRIVERS.filter(sweeps))(
  "a Claude Code plugin's hook and server reach their own files on $id",
  async (host) => {
    const box = sandbox();
    const project = box.repository("it's a project", {}).path;
    const added = await box.kitbag("add", box.repository("kit", GREETER).url, "--host", host.id, "--yes", {
      cwd: project,
    });
    expect(added.status, added.stderr).toBe(0);

    const { requests } = await host.run({
      home: box.home,
      project,
      prompt: "hello",
      script: inTurn(host.mcpCall("notes", "motto", {})),
      env: { NOTES_KEY: "value-of-the-key" },
      trusted: true,
    });
    expect(requestText(requests[0])).toContain("Greeted with pack-light");
    expect(requestText(requests.at(-1))).toContain("Served pack-light for value-of-the-key");
  },
);
