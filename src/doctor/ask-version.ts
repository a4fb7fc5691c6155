import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../base/environment.js";
import { isSystemError } from "../base/errors.js";
import { withScratch } from "../base/scratch.js";
import { oneLine, shorten } from "../base/text.js";
import { type HostVersion, versionIn } from "../hosts/versions.js";
import { type Outcome, runBody } from "../runtime/hooks/process.js";
import type { DoctorOptions } from "./types.js";

/** What a program needs to start, and version managers to find it. No credential is among them. */
const PASSED_ON = /^(PATH|PATHEXT|SystemRoot|ComSpec|LANG|LC_ALL|LD_LIBRARY_PATH|NIX_LD\w*|VOLTA_HOME|ASDF_\w+)$/i;

/** Either a version or a `failure`, which is a clause: "was stopped after 20 s". */
export interface Answer {
  version?: string;
  failure?: string;
  exitCode?: Outcome["code"];
}

function answerOf({ code, stdout, stderr, failure }: Outcome): Answer {
  if (failure) return { failure };
  const version = code === 0 ? (versionIn(stdout) ?? versionIn(stderr)) : undefined;
  if (version) return { version };
  if (code === 0) return { failure: "printed no version" };
  const lines = stderr.split("\n").filter((line) => line.trim());
  const reason = lines.find((line) => /^\w*error\b/i.test(line)) ?? lines[0];
  return { failure: `exited with ${code}${reason ? `: ${shorten(oneLine(reason), 160)}` : ""}`, exitCode: code };
}

/** Runs the program in a scratch home and an empty folder, both of which are gone afterwards. */
export async function askVersion(
  program: string,
  how: HostVersion,
  env: Environment,
  { timeoutSeconds = 20, signal }: Pick<DoctorOptions, "timeoutSeconds" | "signal">,
): Promise<Answer> {
  if (signal?.aborted) return { failure: "was cancelled" };
  const passed = Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_ON.test(name)));
  try {
    const outcome = await withScratch(env, "doctor", (scratch) => {
      const [home, cwd] = [join(scratch, "home"), join(scratch, "tmp")];
      mkdirSync(home);
      return runBody({
        command: "exec",
        args: [program, ...how.args],
        env: { ...passed, ...how.env, HOME: home, USERPROFILE: home, TMPDIR: cwd },
        cwd,
        stdin: "",
        timeoutSeconds,
        signal,
      });
    });
    return answerOf(outcome);
  } catch (error) {
    if (isSystemError(error)) return { failure: `could not be given a scratch home (${error.message})` };
    throw error;
  }
}
