import { expect, test } from "vitest";
import { ownHook } from "../../src/hosts/own-hook.js";
import { sweeps } from "../support/depth.js";
import { writeHooks } from "../support/hooks.js";
import { HOST_DRIVERS, requestText } from "../support/hosts.js";
import { hookedSandbox } from "../support/own-hook.js";

test.for(HOST_DRIVERS.filter(sweeps))("$name hears of the active workflow at the start", async (host) => {
  const box = hookedSandbox();
  writeHooks(host.id, [ownHook()], { ...box, scope: "project" });
  const started = await box.kitbag("workflow", "start", "Fix the total of an empty cart", "--json");
  const { requests } = await host.run({
    home: box.home,
    project: box.project,
    path: [box.bin],
    prompt: "Carry on.",
    trusted: true,
    script: () => ({ text: "Done." }),
  });
  const heard = requests.map(requestText).find((text) => text.includes("Carry on."));
  expect(heard).toContain(`kitbag workflow ${JSON.parse(started.stdout).workflow.id} is active`);
  expect(heard).toContain("Fix the total of an empty cart");
  expect(heard).toContain("kitbag load");
});
