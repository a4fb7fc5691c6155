import { join } from "node:path";
import { UserError } from "../../base/errors.js";
import { listFolder, MOST_BYTES, readTextIfExists, refuseLinkOutside, statIfExists } from "../../base/files.js";
import { parseJsonc } from "../../base/jsonc.js";
import { portableRelative } from "../../base/paths.js";
import { textAt } from "../../base/records.js";
import { nameSome } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { FRAMEWORKS, type Framework } from "./frameworks.js";

export interface App {
  name: string;
  folder: string;
  /** Absent for a static site, which kitbag serves itself. */
  command?: string;
  /** Also under a configured command, since it tells where the routes are. */
  framework?: Framework;
}

const SCRIPTS = ["dev", "start", "serve"];
const NOT_APPS = /^(\.|(node_modules|dist|build|out|coverage|tests?|examples?|templates?|vendor)$)/;
const STATIC_FOLDERS = ["public", "site", "www", "docs"];
const WORKSPACE_FOLDERS = ["apps", "packages"];
/** Some frameworks ignore a port that is given twice, and the last three detach it or end the user's own server. */
const OWN_OPTIONS =
  /\s+(?:--port|-p|--host|--hostname|-H|--open|-o|--strictPort|--background|--force|--takeover)(?:=\S*|\s+(?!-)\S+|(?!\S))/g;

const COMMAND_HINT = 'Say how to serve it in kitbag.json: {"frontend": {"command": "npm run dev -- --port $PORT"}}.';

/** The project's own way to start it, with its options and what runs first, if a script ends in the framework's command. */
function scriptFor({ starts }: Framework, manifest: unknown): string | undefined {
  // After an option, as in `--filter next`, the word is no command.
  const ending = new RegExp(String.raw`(?<!\s--?\w[\w-]*\s+)(?<=^|[\s&;])${starts.source}(?:\s+-[^&|;#\n]*)?$`);
  for (const name of SCRIPTS) {
    const script = textAt(manifest, "scripts", name)?.trim();
    if (!script || !ending.test(script)) continue;
    const before = textAt(manifest, "scripts", `pre${name}`);
    return `${before ? `(${before}) && ` : ""}${script.replace(ending, (last) => last.replace(OWN_OPTIONS, ""))}`;
  }
  return undefined;
}

function manifestIn({ project }: Workspace, folder: string): unknown {
  const path = join(folder, "package.json");
  const text = readTextIfExists(refuseLinkOutside(project.repositoryRoot, path), MOST_BYTES.handWritten);
  return text === undefined ? undefined : parseJsonc(text, path);
}

function frameworkApp(workspace: Workspace, folder: string): App | undefined {
  const manifest = manifestIn(workspace, folder);
  for (const framework of FRAMEWORKS) {
    const { name, dependency, appFile, start, listen } = framework;
    if (!["dependencies", "devDependencies"].some((list) => textAt(manifest, list, dependency) !== undefined)) continue;
    const script = scriptFor(framework, manifest);
    if (script || !appFile || statIfExists(join(folder, appFile)))
      return { name, folder, framework, command: `${script ?? start} ${listen}` };
  }
  return undefined;
}

function staticApp(folder: string): App | undefined {
  return statIfExists(join(folder, "index.html")) && { name: "Static site", folder };
}

function appsBelow(workspace: Workspace, root: string): App[] {
  return [root, ...WORKSPACE_FOLDERS.map((name) => join(root, name))].flatMap((parent) =>
    listFolder(parent)
      .filter((entry) => entry.isDirectory() && !NOT_APPS.test(entry.name))
      .flatMap(({ name }) => frameworkApp(workspace, join(parent, name)) ?? []),
  );
}

function search(workspace: Workspace, root: string): App {
  const apps = appsBelow(workspace, root);
  if (apps.length > 1) {
    const folders = apps.map(({ folder }) => portableRelative(workspace.project.root, folder));
    throw new UserError("APP_AMBIGUOUS", `There are several apps: ${nameSome(folders)}`, {
      hint: `Choose one in kitbag.json: {"frontend": {"folder": ${JSON.stringify(folders[0])}}}.`,
    });
  }
  // Beside a server of another kind, public/index.html is only a template.
  const manifest = manifestIn(workspace, root);
  const hasServer = SCRIPTS.some((name) => textAt(manifest, "scripts", name));
  const sites = hasServer ? [] : STATIC_FOLDERS.map((name) => join(root, name));
  const app = apps[0] ?? sites.map(staticApp).find(Boolean);
  if (app) return app;
  const kinds = FRAMEWORKS.map(({ name }) => name).join(", ");
  throw new UserError("APP_MISSING", `Found no app (${kinds}) and no index.html`, { path: root, hint: COMMAND_HINT });
}

/** The working directory has no say, so that a gate means the same from any folder. */
function findApp(workspace: Workspace): App {
  const { project, settings } = workspace;
  const named = settings["frontend.folder"].trim().replaceAll("\\", "/");
  const folder = refuseLinkOutside(project.repositoryRoot, join(project.root, named));
  if (!statIfExists(folder)?.isDirectory()) {
    const hint = "Name the app's folder from the project's root.";
    throw new UserError("APP_MISSING", `frontend.folder names no folder: ${named}`, { hint });
  }
  const found = frameworkApp(workspace, folder);
  const command = settings["frontend.command"].trim();
  if (command) return { name: "frontend.command", folder, command, framework: found?.framework };
  return found ?? staticApp(folder) ?? search(workspace, folder);
}

/** The app, or why there is none. It reads manifests, and starts nothing. */
export function lookForApp(workspace: Workspace): App | UserError {
  try {
    return findApp(workspace);
  } catch (error) {
    if (error instanceof UserError) return error;
    throw error;
  }
}
