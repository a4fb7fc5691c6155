import { join } from "node:path";
import { parseJsonc } from "../../base/jsonc.js";
import { ancestors } from "../../base/paths.js";
import { valueAt } from "../../base/records.js";
import { filesIn, isFile } from "../context-rules.js";
import { xmlListing } from "../probe-listings.js";
import {
  type HostProbe,
  keysMatching,
  offers,
  type Rehearsal,
  refuseDetour,
  STAND_IN,
  type Stage,
  unset,
  withoutKeys,
  xdgWithout,
} from "../probe-support.js";
import { settingIn } from "../steps.js";
import { configFolder, ownFolders } from "./paths.js";

const VARIABLE = "OPENCODE_CONFIG_CONTENT";
const NAMES = ["opencode.jsonc", "opencode.json"];
const USER_NAMES = [...NAMES, "config.json"];
const ROUTING_SETTING = /^(provider|enabled_providers)$/;
/** These beat the variable. */
const MANAGED_FOLDERS = ["/etc/opencode", "/Library/Application Support/opencode", "C:\\ProgramData\\opencode"];
/** It installs its plugin types into each of its folders. */
const INSTALLED = [".gitignore", "package.json", "package-lock.json", "bun.lock", "node_modules"];

function managedDetours(settings: unknown): string[] {
  const shares = valueAt(settings, ["share"]) === "auto";
  return [...keysMatching(settings, /^enabled_providers$/), ...(shares ? ["share"] : [])];
}

function rehearse(stage: Stage): Rehearsal {
  const { cwd, places, read, url, prompt, command } = stage;
  for (const file of filesIn(MANAGED_FOLDERS, NAMES)) refuseDetour(file, managedDetours(read(file)));

  const from = configFolder(places);
  const directories = ancestors(cwd, places.repositoryRoot);
  const folders = [...filesIn(directories, [".opencode"]), ...ownFolders(places).slice(1)];
  const inPlace = [...filesIn([...folders, ...directories], NAMES), places.env.OPENCODE_CONFIG || []].flat();
  const given = parseJsonc(places.env[VARIABLE] ?? "", VARIABLE);
  const own = USER_NAMES.map((name) => ({ name, settings: read(join(from, name)) })).filter(({ settings }) => settings);
  const layers = [given, ...inPlace.map(read), ...own.map(({ settings }) => settings)];

  // The model's name chooses the system prompt and the editing tools.
  const name = String(settingIn(layers, ["model"]) ?? "claude-sonnet-4-5").replace(/^[^/]*\//, "");
  const model = `${STAND_IN}/${name}`;
  const provider = {
    npm: "@ai-sdk/anthropic",
    options: { baseURL: `${url}/v1`, apiKey: STAND_IN },
    models: { [name]: {} },
  };
  const settings = {
    ...withoutKeys(given, ROUTING_SETTING),
    provider: { [STAND_IN]: provider },
    enabled_providers: [STAND_IN],
    model,
    small_model: model,
    share: "disabled",
    snapshot: false,
  };
  // Without a terminal, a question ends the run.
  const asks = [["permission"], ["permission", "*"], ["permission", "bash"], ["permission", "bash", "*"]].some(
    (keys) => settingIn(layers, keys) === "ask",
  );
  const xdg = (["CONFIG", "DATA", "STATE", "CACHE"] as const).map((kind) => xdgWithout("(opencode|bun)", kind, stage));
  const cache = join(places.env.XDG_CACHE_HOME || join(places.home, ".cache"), "opencode");
  return {
    // Without a title it asks the model for one.
    args: ["run", "--model", model, "--title", STAND_IN],
    input: prompt,
    env: {
      ...unset(
        keysMatching(places.env, /^OPENCODE_(AUTH_CONTENT|API_KEY|CONSOLE_TOKEN|DB|AUTO_SHARE|PLUGIN_META_FILE)$/),
      ),
      ...Object.assign({}, ...xdg.map(({ env }) => env)),
      [VARIABLE]: JSON.stringify(settings),
      ...(asks && { OPENCODE_PERMISSION: JSON.stringify({ bash: { [command]: "allow" } }) }),
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      npm_config_offline: "true",
    },
    files: Object.fromEntries(
      own.map(({ name, settings }) => [
        `config/opencode/${name}`,
        JSON.stringify(withoutKeys(settings, ROUTING_SETTING)),
      ]),
    ),
    loans: [
      ...xdg.map(({ loan }) => loan),
      // Its settings may name any file beside them. Its credentials are in the data folder.
      { from, to: "config/opencode", names: new RegExp(`^(?!(${[...USER_NAMES, ...INSTALLED].join("|")})$)`) },
      { from: cache, to: "cache/opencode", names: /^(packages|bin)$/ },
    ],
    setAside: [...new Set(layers.flatMap((layer) => keysMatching(layer, ROUTING_SETTING)))],
    litter: [
      ...inPlace.filter(isFile),
      ...filesIn(folders, INSTALLED),
      join(places.mainRepositoryRoot, ".git/opencode"),
    ],
  };
}

export const probe: HostProbe = {
  rehearse,
  shell: (command, seen) =>
    offers(seen, "bash") ? { tool: "bash", input: { command, description: "Print a word" } } : undefined,
  listing: xmlListing,
  toolPrefix: (server) => `${server.replace(/[^\w-]/g, "_")}_`,
};
