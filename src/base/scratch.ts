import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "./environment.js";

/** The folder is the user's alone, and holds an empty `tmp`. Deleting it takes its links, and never what they lead to. */
export async function withScratch<T>(env: Environment, job: string, work: (scratch: string) => Promise<T>): Promise<T> {
  const scratch = realpathSync.native(mkdtempSync(join(env.TMPDIR || tmpdir(), `kitbag-${job}-`)));
  try {
    mkdirSync(join(scratch, "tmp"));
    return await work(scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
