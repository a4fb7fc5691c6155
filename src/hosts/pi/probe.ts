import { join, resolve } from "node:path";
import { isRecord, valueAt } from "../../base/records.js";
import { xmlListing } from "../probe-listings.js";
import {
  type HostProbe,
  keysMatching,
  LIST_TOOLS_CODE,
  lookedUpTools,
  offers,
  type Rehearsal,
  STAND_IN,
  type Stage,
  withoutKeys,
} from "../probe-support.js";
import { configFolder } from "./paths.js";

const ROUTING_SETTING = /^(httpProxy|defaultProvider|defaultModel|enabledModels)$/;
const RESOURCE_LISTS = /^(packages|extensions|skills|prompts)$/;

/** A relative path starts at the settings' own folder. */
function anchored(entry: unknown, folder: string): unknown {
  if (Array.isArray(entry)) return entry.map((item) => anchored(item, folder));
  if (isRecord(entry)) return { ...entry, source: anchored(entry.source, folder) };
  return typeof entry === "string" && /^\.\.?\//.test(entry) ? resolve(folder, entry) : entry;
}

/** A project cannot define a provider, and `--model` beats its choice of one. */
function rehearse({ places, read, url, scratch, prompt }: Stage): Rehearsal {
  const from = configFolder(places);
  const own = read(join(from, "settings.json"));
  const resources = keysMatching(own, RESOURCE_LISTS).map((key) => [key, anchored(valueAt(own, [key]), from)]);
  const provider = { baseUrl: url, api: "anthropic-messages", apiKey: STAND_IN, models: [{ id: "stand-in" }] };
  return {
    args: ["--model", `${STAND_IN}/stand-in`, "--print"],
    input: prompt,
    env: {
      PI_CODING_AGENT_DIR: join(scratch, "pi"),
      PI_CODING_AGENT_SESSION_DIR: join(scratch, "sessions"),
      PI_OFFLINE: "1",
      PI_TELEMETRY: "0",
    },
    files: {
      "pi/settings.json": JSON.stringify({ ...withoutKeys(own, ROUTING_SETTING), ...Object.fromEntries(resources) }),
      "pi/models.json": JSON.stringify({ providers: { [STAND_IN]: provider } }),
    },
    loans: [
      { from, to: "pi", names: /^(skills|extensions|prompts|kitbag-hooks|servers|npm|git|bin|.*\.md)$/i },
      { from, to: "pi", names: /^(trust|mcp)\.json$/, copy: true },
    ],
    setAside: keysMatching(own, ROUTING_SETTING),
  };
}

const namespaceOf = (server: string): string => `mcp__${server.replace(/\W/g, "_")}`;

export const probe: HostProbe = {
  rehearse,
  shell: (command, seen) => (offers(seen, "bash") ? { tool: "bash", input: { command } } : undefined),
  listing: xmlListing,
  toolPrefix: (server) => `${namespaceOf(server)}__`,
  longToolName: { length: 64, keptAtStart: 55 },
  lookUp(servers, seen) {
    const namespaces = servers.map(namespaceOf);
    // Asking about a server waits until it has connected or failed.
    const code = `for (const name of ${JSON.stringify(namespaces)}) try { await api(name); } catch {}\nreturn ${LIST_TOOLS_CODE};`;
    if (offers(seen, "codemode")) return { tool: "codemode", input: { code } };
    return offers(seen, "tool_search")
      ? { tool: "tool_search", input: { query: servers.join(" "), limit: 1000 } }
      : undefined;
  },
  deferredTools: lookedUpTools,
};
