import { delimiter, dirname } from "node:path";
import { expect, test } from "vitest";
import { doctor } from "../../src/doctor/doctor.js";
import { PI_NODE } from "../support/hosts/pinned.js";
import { HOST_DRIVERS, PINNED_BIN } from "../support/hosts.js";
import { sandbox } from "../support/sandbox.js";
import { readTree } from "../support/tree.js";

test("each real host gives its tested version, and the home folder stays empty", async () => {
  const box = sandbox();
  const PATH = [PINNED_BIN, dirname(PI_NODE), box.bin].join(delimiter);
  const { hosts } = await doctor({ cwd: box.project, env: { ...box.env, PATH }, timeoutSeconds: 90 });
  expect(hosts.map(({ host }) => host)).toEqual(HOST_DRIVERS.map(({ id }) => id));
  for (const { host, version, testedVersion } of hosts) expect(version, host).toBe(testedVersion);
  expect([readTree(box.home), readTree(box.project)]).toEqual([{}, {}]);
});
