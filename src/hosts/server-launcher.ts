import { portableRelative } from "../base/paths.js";
import type { Server } from "../portable/artifact.js";
import { generated, type WantedFiles } from "../portable/files.js";
import { CARRIER_PREFIX, type LaunchSpec, SPEC_FILE, SPEC_VERSION } from "../runtime/servers/spec.js";
import type { HostPath, Scope } from "./places.js";
import { runtimeText } from "./runtime-text.js";

const LAUNCHER_FILE = ".kitbag-launch.mjs";

/** Where a host's launchers lie, and how one is found. */
export interface LauncherPlace {
  folder: HostPath;
  /** The variable that moves the host's user folder. */
  homeVariable?: string;
  /** The host's own words for the project's root and the home folder, if it has them. */
  roots?: Record<Scope, string>;
  /** What the host's entry puts before each carried value, so that an empty one differs from an unset one. */
  carrierMark?: string;
}

/** The server's own files, then the launcher, then what it is to start. */
export function launcherFiles(server: Server, { carrierMark }: LauncherPlace): WantedFiles {
  const head = { version: SPEC_VERSION, carrierMark } as const;
  const spec: LaunchSpec =
    server.type === "stdio"
      ? {
          ...head,
          type: "stdio",
          command: server.command,
          args: server.args,
          env: server.env,
          hasFiles: !!server.files,
        }
      : { ...head, type: server.type, url: server.url, headers: server.headers };
  return new Map([
    ...((server.type === "stdio" && server.files) || []),
    [LAUNCHER_FILE, generated(runtimeText("launch-server"))],
    [SPEC_FILE, generated(`${JSON.stringify(spec, null, 2)}\n`)],
  ]);
}

/** The `env` that takes variables to the launcher on a host that may not let it inherit them. */
export function carriers(variables: string[], spell: (name: string) => string): Record<string, string> {
  return Object.fromEntries(variables.map((name) => [CARRIER_PREFIX + name, spell(name)]));
}

/** A JavaScript string that holds no character which a host's settings would expand. */
function quoted(text: string): string {
  const spell = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `'${text.replace(/[^\w./-]/g, spell)}'`;
}

/** The user's `folder`, from the home folder or, given `variable`, from the folder that it names. */
function userFolder(folder: HostPath, variable?: string): string {
  const env = variable ? { [variable]: "/" } : {};
  const places = { home: "/", env, projectRoot: "/", repositoryRoot: "/", mainRepositoryRoot: "/" };
  return portableRelative("/", folder.user(places));
}

/**
 * Node's arguments. Hosts start a server in the session's folder and most have no word for the project's root,
 * so a line of JavaScript finds the launcher. `node -e` offers Node's modules by name.
 */
export function launcherArgs(id: string, { folder, homeVariable, roots }: LauncherPlace, scope: Scope): string[] {
  const file = (parent: string): string => `${parent}/${id}/${LAUNCHER_FILE}`;
  const usual = file(scope === "project" ? folder.project : userFolder(folder));
  if (roots) return [`${roots[scope]}/${usual}`];
  const inHome = `path.join(os.homedir(), ${quoted(usual)})`;
  const moved = `path.resolve(d, ${quoted(file(userFolder(folder, homeVariable)))})`;
  const find = {
    project: `let d = process.cwd(), f; while (!fs.existsSync(f = path.join(d, ${quoted(usual)})) && d != (d = path.dirname(d)));`,
    global: homeVariable ? `let d = process.env.${homeVariable}, f = d ? ${moved} : ${inHome};` : `let f = ${inHome};`,
  };
  return ["-e", `${find[scope]} import(url.pathToFileURL(f))`];
}
