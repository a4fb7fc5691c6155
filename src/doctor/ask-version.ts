import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import { isSystemError } from "../base/errors.js";
import { oneLine, shorten } from "../base/text.js";
import { type HostVersion, versionIn } from "../hosts/versions.js";
import { type Outcome, runBody } from "../runtime/hooks/process.js";
import { makeScratch, removeScratch } from "./scratch.js";
import type { DoctorOptions } from "./types.js";

/** What a program needs to start, and version managers to find it. No credential is among them. */
const PASSED_ON = /^(PATH|PATHEXT|SystemRoot|ComSpec|LANG|LC_ALL|LD_LIBRARY_PATH|NIX_LD\w*|VOLTA_HOME|ASDF_\w+)$/i;

/** `failure` is a clause: "was stopped after 20 s". */
export type Answer = { version: string; failure?: undefined } | { version?: undefined; failure: string };

function answerOf({ code, stdout, stderr, failure }: Outcome): Answer {
  if (failure) return { failure };
  const version = code === 0 ? (versionIn(stdout) ?? versionIn(stderr)) : undefined;
  if (version) return { version };
  if (code === 0) return { failure: "printed no version" };
  const lines = stderr.split("\n").filter((line) => line.trim());
  const reason = lines.find((line) => /^\w*error\b/i.test(line)) ?? lines[0];
  return { failure: `exited with ${code}${reason ? `: ${shorten(oneLine(reason), 160)}` : ""}` };
}

/** Runs the program in a scratch home and an empty folder, both of which are gone afterwards. */
export async function askVersion(
  program: string,
  how: HostVersion,
  env: Environment,
  { timeoutSeconds = 20, signal }: Pick<DoctorOptions, "timeoutSeconds" | "signal">,
): Promise<Answer> {
  if (signal?.aborted) return { failure: "was cancelled" };
  let scratch: string | undefined;
  try {
    scratch = makeScratch(env);
    const [home, cwd] = [join(scratch, "home"), join(scratch, "tmp")];
    for (const folder of [home, cwd]) mkdirSync(folder);
    const passed = Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_ON.test(name)));
    const outcome = await runBody({
      command: "exec",
      args: [program, ...how.args],
      env: { ...passed, ...how.env, HOME: home, USERPROFILE: home, TMPDIR: cwd },
      cwd,
      stdin: "",
      timeoutSeconds,
      signal,
    });
    return answerOf(outcome);
  } catch (error) {
    if (isSystemError(error)) return { failure: `could not be given a scratch home (${error.message})` };
    throw error;
  } finally {
    removeScratch(scratch);
  }
}
