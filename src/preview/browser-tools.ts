import { isAbsolute, join } from "node:path";
import { type Environment, findOnPath, isProgram } from "../base/environment.js";

const PROGRAMS = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "microsoft-edge"];

/** Installers on macOS and Windows put nothing on PATH. */
function usualPlaces(env: Environment, platform: string): string[] {
  const below = (folders: (string | undefined)[], files: string[]): string[] =>
    files.flatMap((file) => folders.flatMap((folder) => (folder && isAbsolute(folder) ? join(folder, file) : [])));
  if (platform === "darwin") {
    const apps = ["Google Chrome", "Chromium", "Microsoft Edge"];
    const programs = apps.map((app) => `Applications/${app}.app/Contents/MacOS/${app}`);
    return below(["/", env.HOME], programs);
  }
  if (platform !== "win32") return [];
  return below(
    [env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA],
    [
      "Google/Chrome/Application/chrome.exe",
      "Chromium/Application/chrome.exe",
      "Microsoft/Edge/Application/msedge.exe",
    ],
  );
}

/** Looks for Chromium, Chrome or Edge, and runs nothing. */
export function findBrowser(env: Environment, platform: string = process.platform): string | undefined {
  const onPath = PROGRAMS.map((program) => findOnPath(program, env)).find(Boolean);
  return onPath ?? usualPlaces(env, platform).find(isProgram);
}

/** The paths of all that a render needs. */
export interface BrowserTools {
  browser: string;
  playwright: string;
  axe: string;
}

/** From kitbag's own install, never from the project's. */
function optionalPackage(name: string): string | undefined {
  try {
    // Loaded on first use, since `load` imports this file.
    return process
      .getBuiltinModule("node:module")
      .createRequire(import.meta.url)
      .resolve(name);
  } catch (error) {
    if ((error as { code?: string }).code === "MODULE_NOT_FOUND") return undefined;
    throw error;
  }
}

/** The tools, or what is missing as a clause. `named` is the operator's `frontend.browser`. */
export function findBrowserTools(env: Environment, named: string): BrowserTools | { reason: string; hint: string } {
  if (named && !(isAbsolute(named) && isProgram(named))) {
    const hint = "Set it to the absolute path of the browser's executable, or remove it.";
    return { reason: `frontend.browser names no program: ${named}`, hint };
  }
  const browser = named || findBrowser(env);
  if (!browser) {
    return {
      reason: "no Chromium, Chrome or Edge was found",
      hint: "Install one (Debian: `sudo apt-get install chromium`; macOS: `brew install --cask google-chrome`), or set frontend.browser to its path.",
    };
  }
  const [playwright, axe] = ["playwright-core", "axe-core/axe.min.js"].map(optionalPackage);
  if (playwright && axe) return { browser, playwright, axe };
  return {
    reason: `kitbag was installed without ${playwright ? "axe-core" : "playwright-core"}`,
    hint: "Install kitbag again with its optional dependencies: add `--include=optional` to `npm install`.",
  };
}
