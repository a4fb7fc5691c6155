import { dirname, isAbsolute, resolve } from "node:path";
import { findOnPath } from "../base/environment.js";
import { unlessBroken } from "../base/errors.js";
import { statIfExists } from "../base/files.js";
import { realLocation } from "../base/paths.js";
import { compareVersions } from "../hosts/versions.js";
import { type Answer, askVersion } from "./ask-version.js";
import { leadsIntoRepository } from "./open-safely.js";
import type { Survey } from "./survey.js";
import type { Prerequisite } from "./types.js";

type Ground = Pick<Survey, "workspace" | "trusted" | "env" | "options">;
type State = Pick<Prerequisite, "found" | "hint">;

const PIP_INSTALL = "`pip install kokoro-onnx soundfile`";
const PYTHON_INSTALL = `install Python 3.10+, then ${PIP_INSTALL}`;
/** Python answers by its exit code, because it may print warnings of its own first. */
const EXIT = { tooOld: 73, noKokoro: 74 };

/**
 * `find_spec` runs none of a package's code. Python starts in a scratch home, so the real one, where `pip install --user`
 * writes, is added afterwards.
 */
const FIND_KOKORO = `
import sys
if sys.version_info < (3, 10): sys.exit(${EXIT.tooOld})
import importlib.util, os, site
os.environ["HOME"] = sys.argv[1]
site.USER_BASE = site.USER_SITE = None
if site.ENABLE_USER_SITE: sys.path.append(site.getusersitepackages())
if not all(map(importlib.util.find_spec, ["kokoro_onnx", "soundfile"])): sys.exit(${EXIT.noKokoro})
print(sys.version)
`;

const isFile = (path: string): boolean => unlessBroken(() => statIfExists(path))?.isFile() === true;

/** Undefined for a program of an untrusted repository, which is not run. */
async function ask({ workspace, trusted, options }: Ground, path: string, args: string[]): Promise<Answer | undefined> {
  // A virtual environment's Python is a link to the system's, yet runs start-up files from beside the link.
  if (!trusted && [path, dirname(path)].some((place) => leadsIntoRepository(workspace, place))) return undefined;
  return askVersion(path, { args, env: { APPDATA: workspace.env.APPDATA ?? "" } }, workspace.env, options);
}

function unanswered(program: string, answer: Answer | undefined, trial = `${program} --version`): State {
  return answer
    ? { found: `${program} did not answer`, hint: `see why \`${trial}\` fails` }
    : { found: `${program} not run`, hint: "it is this repository's, so run `kitbag trust`" };
}

async function node(ground: Ground): Promise<State> {
  const hint = "install Node 22+";
  const path = findOnPath("node", ground.env);
  if (!path) return { found: "no Node", hint };
  const isThisOne = unlessBroken(() => realLocation(path)) === process.execPath;
  const answer = isThisOne ? { version: process.versions.node } : await ask(ground, path, ["--version"]);
  if (!answer?.version) return unanswered("node", answer);
  return { found: `Node ${answer.version}`, ...(compareVersions(answer.version, "22") < 0 && { hint }) };
}

/** Once the variable is set, Hyperframes does not look on PATH. */
function lackOf({ env, workspace }: Ground, program: string, lack: Required<State>): State | undefined {
  const variable = `HYPERFRAMES_${program.toUpperCase()}_PATH`;
  const named = env[variable]?.trim();
  if (!named) return findOnPath(program, env) ? undefined : lack;
  return isFile(resolve(workspace.cwd, named)) ? undefined : { ...lack, hint: `${variable} names no file` };
}

function ffmpeg(ground: Ground): State {
  return (
    lackOf(ground, "ffmpeg", { found: "no FFmpeg", hint: "install it" }) ??
    lackOf(ground, "ffprobe", { found: "no ffprobe", hint: "install all of FFmpeg" }) ?? { found: "FFmpeg" }
  );
}

/** As Hyperframes does, goes on to PATH when the variable names nothing. */
function findPython({ env }: Ground): string | undefined {
  const named = env.HYPERFRAMES_PYTHON;
  if (named && isAbsolute(named) && isFile(named)) return named;
  return findOnPath("python3", env) ?? findOnPath("python", env);
}

async function narration(ground: Ground): Promise<State> {
  const path = findPython(ground);
  if (!path) return { found: "no narration", hint: PYTHON_INSTALL };
  const answer = await ask(ground, path, ["-B", "-c", FIND_KOKORO, ground.workspace.folders.home]);
  if (answer?.version) return { found: "narration" };
  if (answer?.exitCode === EXIT.tooOld) return { found: "no narration", hint: PYTHON_INSTALL };
  if (answer?.exitCode === EXIT.noKokoro) return { found: "no narration", hint: PIP_INSTALL };
  return unanswered("python3", answer, 'python3 -c "import kokoro_onnx"');
}

/** What the built-in skill motion-graphics needs. Most people make no videos, so a lack is no finding. */
export async function surveyMotion(ground: Ground): Promise<Prerequisite[]> {
  const probes = [
    ["node", node],
    ["ffmpeg", ffmpeg],
    ["narration", narration],
  ] as const;
  return Promise.all(
    probes.map(async ([id, probe]) => {
      const state = await probe(ground);
      return { id, ready: state.hint === undefined, ...state };
    }),
  );
}
