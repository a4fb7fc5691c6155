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
  /** What the last folder holds in which the host looks for a project's settings. Default: `.git`. */
  topMarks?: string[];
  /** The host's own words for the project's root and the home folder, if it has them. */
  roots?: Record<Scope, string>;
  /** What the host's entry puts before each carried value, so that an empty one differs from an unset one. */
  carrierMark?: string;
}

/** The server's own files, then the launcher, then what it is to start. */
export function launcherFiles(server: Server, { folder, carrierMark }: LauncherPlace, scope: Scope): WantedFiles {
  const project = scope === "project" ? portableRelative(`/${folder.project}/id`, "/") : undefined;
  const head = { version: SPEC_VERSION, project, carrierMark } as const;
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

/** Looks upward for `file`, and no further than the project, above which a stranger's file could lie. */
function findInProject(file: string, topMarks: string[]): string {
  const isTop = topMarks.map((name) => `has(${quoted(name)})`).join(" && ");
  return [
    `let d = process.cwd(), f = ${quoted(file)}, has = p => fs.existsSync(path.join(d, p));`,
    `while (!(has(f) || ${isTop} || d == path.dirname(d))) d = path.dirname(d);`,
  ].join(" ");
}

function findAtHome(file: string, fileIfMoved: string, variable?: string): string {
  const usual = `let d = os.homedir(), f = ${quoted(file)};`;
  if (!variable) return usual;
  return `${usual} if (process.env.${variable}) d = process.env.${variable}, f = ${quoted(fileIfMoved)};`;
}

/**
 * Node's arguments. Hosts start a server in the session's folder and most have no word for the project's root,
 * so a line of JavaScript finds the launcher. `node -e` offers Node's modules by name.
 */
export function launcherArgs(id: string, place: LauncherPlace, scope: Scope): string[] {
  const { folder, homeVariable, roots, topMarks = [".git"] } = place;
  const within = (parent: string): string => `${parent}/${id}/${LAUNCHER_FILE}`;
  const file = within(scope === "project" ? folder.project : userFolder(folder));
  if (roots) return [`${roots[scope]}/${file}`];
  const find =
    scope === "project"
      ? findInProject(file, topMarks)
      : findAtHome(file, within(userFolder(folder, homeVariable)), homeVariable);
  return ["-e", `${find} import(url.pathToFileURL(path.join(d, f)))`];
}
