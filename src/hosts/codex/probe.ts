import { join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { ancestors } from "../../base/paths.js";
import { entriesAt, valueAt } from "../../base/records.js";
import { isFile } from "../context-rules.js";
import { bulletListing } from "../probe-listings.js";
import {
  amended,
  type HostProbe,
  keysMatching,
  LIST_TOOLS_CODE,
  lookedUpTools,
  offers,
  type Rehearsal,
  refuseDetour,
  STAND_IN,
  type Stage,
  unset,
  withoutKeys,
} from "../probe-support.js";
import { unapprovedHooks } from "./hook-trust.js";
import { CONFIG, configFolder, knownFolder } from "./paths.js";

const ROUTING_SETTING = /^(model_providers?|oss_provider|profiles?|forced_.*|.*base_url)$/;
/** What would tell someone of the turn. Codex ignores these in a project. */
const SIDE_EFFECT = /^(notify|otel)$/;
const PATH_SETTING = /^(.*_file|model_catalog_json)$/;

/** These beat the command line. */
const MANAGED_FILES = ["/etc/codex/managed_config.toml", "/etc/codex/requirements.toml"];
const MANAGED_PROFILE = "/Library/Managed Preferences/com.openai.codex.plist";

/** An approval is saved under the path of the hook's file, so those of the user's own files move with them. */
function movedApprovals(config: unknown, { places, scratch }: Stage): Record<string, unknown> {
  const from = knownFolder(places);
  const moved = (key: string): string => {
    const file = ["hooks.json", "config.toml"].find((name) => key.startsWith(`${join(from, name)}:`));
    return file ? join(scratch, "codex") + key.slice(from.length) : key;
  };
  return Object.fromEntries(entriesAt(config, ["hooks", "state"]).map(([key, state]) => [moved(key), state]));
}

function rehearse(stage: Stage): Rehearsal {
  const { cwd, places, read, url, scratch, prompt } = stage;
  const from = configFolder(places);
  const ofProject = ancestors(cwd, places.repositoryRoot).map((folder) => join(folder, CONFIG.project));
  for (const file of [...ofProject.filter((path) => path !== CONFIG.user(places)), ...MANAGED_FILES])
    refuseDetour(file, keysMatching(read(file), ROUTING_SETTING));
  if (isFile(MANAGED_PROFILE)) refuseDetour(MANAGED_PROFILE, ["This managed profile, which kitbag cannot read,"]);

  const own = read(CONFIG.user(places));
  const paths = keysMatching(own, PATH_SETTING).flatMap((key) => {
    const path = valueAt(own, [key]);
    return typeof path === "string" && !path.startsWith("~") ? [[key, resolve(from, path)]] : [];
  });
  const config = {
    ...withoutKeys(withoutKeys(own, ROUTING_SETTING), SIDE_EFFECT),
    ...Object.fromEntries(paths),
    hooks: amended(own, "hooks", { state: movedApprovals(own, stage) }),
    model_provider: STAND_IN,
    model_providers: {
      [STAND_IN]: { name: STAND_IN, base_url: `${url}/v1`, env_key: "KITBAG_STAND_IN", wire_api: "responses" },
    },
    // The scratch folder has no such files, while the system's keyring is the user's.
    cli_auth_credentials_store: "file",
    mcp_oauth_credentials_store: "file",
    check_for_update_on_startup: false,
    analytics: { enabled: false },
  };
  // A project's settings beat the user's file, but not the command line.
  const folders = ["sqlite_home", "log_dir"].flatMap((key) => ["-c", stringify({ [key]: join(scratch, key) }).trim()]);
  return {
    // With plugins on, it fetches their catalogue at every start.
    args: ["exec", "--skip-git-repo-check", "--disable", "plugins", ...folders, "-"],
    input: prompt,
    env: {
      ...unset(keysMatching(places.env, /^(CODEX_|OPENAI_BASE_URL$)/)),
      CODEX_HOME: join(scratch, "codex"),
      KITBAG_STAND_IN: STAND_IN,
    },
    files: { "codex/config.toml": stringify(config) },
    loans: [
      { from, to: "codex", names: /^(hooks|servers|agents|rules|.*\.md)$/ },
      { from, to: "codex", names: /^(hooks|models_cache)\.json$/, copy: true },
      // It writes the skills that it ships into `.system`.
      { from: join(from, "skills"), to: "codex/skills", names: /^(?!\.system$)/ },
    ],
    setAside: keysMatching(own, ROUTING_SETTING),
  };
}

const SKILL_ENTRY = /^- (?<name>.+?): (?:(?<description>.*) )?\(file: .*\)$/;

/** Its newer models reach every tool from a script, which `exec` runs. */
export const probe: HostProbe = {
  rehearse,
  shell(cmd, seen) {
    if (offers(seen, "exec_command")) return { tool: "exec_command", input: { cmd } };
    const input = `text(await tools.exec_command(${JSON.stringify({ cmd })}))`;
    return offers(seen, "exec") ? { tool: "exec", input } : undefined;
  },
  listing: (seen) => bulletListing(seen, /\n### Available skills/, SKILL_ENTRY),
  overBudget: {
    cause: "It leaves descriptions out unless omit_skill_descriptions is false, and shortens them over its budget",
    hint: "`kitbag prepare codex` sets that. To list fewer, use `listing.onDemand`, or `kitbag stow` for your own.",
  },
  toolPrefix: (server) => `mcp__${server.replace(/\W/g, "_")}__`,
  lookUp(servers, seen) {
    if (offers(seen, "exec")) return { tool: "exec", input: `text(${LIST_TOOLS_CODE})` };
    const input = { query: servers.join(" "), limit: 1000 };
    return offers(seen, "tool_search") ? { tool: "tool_search", input } : undefined;
  },
  deferredTools: lookedUpTools,
  unapprovedHooks,
};
