import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { describe, expect, test } from "vitest";
import { STRIDE, stride } from "../../support/depth.js";
import { changeCatalog, expectUsable, JOBS, resetTo, START } from "../../support/transaction.js";
import { project } from "./project.js";

const WRITES = ["mkdirSync", "writeFileSync", "copyFile", "renameSync", "rmSync", "rmdirSync", "fsyncSync"];

/** Fails the write with that number below `folder`, and with `forGood` all later ones, as if the process had died. */
async function withFault(folder, step, forGood, work) {
  const real = Object.fromEntries(WRITES.map((name) => [name, fs[name]]));
  let steps = 0;
  for (const name of WRITES) {
    fs[name] = (...args) => {
      // A descriptor is a draft of a settings file or of the record.
      const counts = args.slice(0, 2).some((arg) => typeof arg === "number" || String(arg).startsWith(folder));
      if (!counts || ++steps < step || (steps > step && !forGood)) return real[name](...args);
      if (name === "writeFileSync") real[name](args[0], args[1].slice(0, 9));
      const fault = Object.assign(new Error("EIO: injected"), { code: "EIO", syscall: name });
      if (name === "copyFile") return setImmediate(args.at(-1), fault);
      throw fault;
    };
  }
  syncBuiltinESMExports();
  try {
    await work();
  } catch (error) {
    if (error.code !== "EIO") throw error;
  } finally {
    Object.assign(fs, real);
    syncBuiltinESMExports();
  }
  return steps >= step;
}

describe.each(JOBS)("a fault at each write of $job in turn", ({ command, earlier }) => {
  test.each([
    ["that passes", false],
    ["that lasts", true],
  ])(
    "%s leaves a usable tree, which the next run completes",
    async (_, forGood) => {
      const box = project(START, { env: { URL: "x" } });
      if (earlier) await box.prepare();
      changeCatalog(box.project);
      const start = box.tree();
      await box[command]();
      const end = box.tree();
      await box.clean();
      const cleaned = box.tree();

      // A refresh adds, replaces and removes, so it is sampled most closely.
      const gap = forGood && earlier && command === "prepare" ? stride(4) : STRIDE;
      // When sampled, the two kinds of fault meet different writes.
      let step = forGood ? 1 : Math.ceil((gap + 1) / 2);
      for (; ; step += gap) {
        resetTo(box.project, start);
        if (!(await withFault(box.project, step, forGood, box[command]))) break;
        expectUsable(box.project, start, end);
        // Every third time the user gives up instead.
        const next = step % 3 === 0 ? "clean" : command;
        expect(await box[next](), `step ${step}`).toMatchObject({ keptEdits: [], backup: undefined });
        expect(box.tree(), `step ${step}`).toEqual(next === "clean" ? cleaned : end);
      }
      expect(step - gap).toBeGreaterThanOrEqual(25);
    },
    300_000,
  );
});
