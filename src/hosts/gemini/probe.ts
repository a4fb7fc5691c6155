import { dirname, join } from "node:path";
import { stringify } from "smol-toml";
import { stringsAt, valueAt } from "../../base/records.js";
import { PROBE_VARIABLE } from "../../runtime/hooks/trace.js";
import { xmlListing } from "../probe-listings.js";
import {
  amended,
  type HostProbe,
  keysMatching,
  offers,
  type Rehearsal,
  refuseDetour,
  STAND_IN,
  type Stage,
  unset,
  withoutKeys,
} from "../probe-support.js";
import { configFolder, homeFolder, ownPath } from "./paths.js";

const SETTINGS = ownPath("settings.json");
const BY_KEY = "gemini-api-key";
const SYSTEM_FOLDERS: Partial<Record<string, string>> = {
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};

/** Empty and not unset, because a `.env` file fills in only the variables that are unset. */
const BLANKED = [
  "GOOGLE_GENAI_USE_VERTEXAI",
  "GOOGLE_GENAI_USE_GCA",
  "GOOGLE_GENAI_API_VERSION",
  "GOOGLE_VERTEX_BASE_URL",
  "GOOGLE_CLOUD_ACCESS_TOKEN",
  "GOOGLE_API_KEY",
  "GEMINI_CLI_USE_COMPUTE_ADC",
  "GEMINI_CLI_CUSTOM_HEADERS",
  "GEMINI_CLI_AUTH_OVERRIDE",
  "GEMINI_DEFAULT_AUTH_TYPE",
];

/** Without a terminal it withholds each tool that it would ask about. Any rule of the user's beats these. */
const POLICY = stringify({
  rule: [
    { toolName: "run_shell_command", commandPrefix: "echo" },
    { toolName: "activate_skill" },
    { toolName: "*", mcpName: "*" },
  ].map((rule) => ({ ...rule, decision: "allow", priority: 0 })),
});

function detoursIn(settings: unknown): string[] {
  const logins = ["selectedType", "enforcedType"].filter(
    (key) => (valueAt(settings, ["security", "auth", key]) ?? BY_KEY) !== BY_KEY,
  );
  const hasAddress = /"httpOptions"/.test(JSON.stringify(valueAt(settings, ["modelConfigs"]) ?? ""));
  const hasRouter = valueAt(settings, ["experimental", "gemmaModelRouter", "enabled"]);
  return [
    ...logins.map((key) => `security.auth.${key}`),
    ...(hasAddress ? ["modelConfigs"] : []),
    ...(hasRouter ? ["experimental.gemmaModelRouter"] : []),
  ];
}

function fixedSettings({ cwd, places: { env } }: Stage): string[] {
  const system =
    env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(SYSTEM_FOLDERS[process.platform] ?? "/etc/gemini-cli", "settings.json");
  const defaults = env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(dirname(system), "system-defaults.json");
  return [join(cwd, SETTINGS.project), system, defaults];
}

function rehearse(stage: Stage): Rehearsal {
  const { places, read, url, scratch, prompt } = stage;
  for (const file of fixedSettings(stage)) refuseDetour(file, detoursIn(read(file)));

  const from = configFolder(places);
  const own = read(SETTINGS.user(places));
  const setAside = detoursIn(own);
  const security = valueAt(own, ["security"]);
  const redaction = "environmentVariableRedaction";
  const policyPaths = stringsAt(own, ["policyPaths"]);
  const policy = "gemini/.gemini/policies/kitbag-probe.toml";
  const settings = {
    ...withoutKeys(own, setAside.includes("modelConfigs") ? /^(modelConfigs|telemetry)$/ : /^telemetry$/),
    ...(policyPaths.length > 0 && { policyPaths: [...policyPaths, join(scratch, policy)] }),
    security: amended(own, "security", {
      auth: { selectedType: BY_KEY },
      [redaction]: amended(security, redaction, {
        allowed: [...stringsAt(security, [redaction, "allowed"]), PROBE_VARIABLE],
      }),
    }),
    experimental: withoutKeys(valueAt(own, ["experimental"]), /^gemmaModelRouter$/),
    privacy: { usageStatisticsEnabled: false },
    general: amended(own, "general", { enableAutoUpdate: false, enableAutoUpdateNotification: false }),
  };
  return {
    args: [`--prompt=${prompt}`],
    env: {
      ...unset(keysMatching(places.env, /^GEMINI_CLI_IDE_/)),
      ...Object.fromEntries(BLANKED.map((name) => [name, ""])),
      GEMINI_CLI_HOME: join(scratch, "gemini"),
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: STAND_IN,
      // The system's keychain is the user's.
      GEMINI_FORCE_FILE_STORAGE: "true",
      // A container could not reach loopback.
      GEMINI_SANDBOX: "false",
      GEMINI_TELEMETRY_ENABLED: "false",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
    files: { "gemini/.gemini/settings.json": JSON.stringify(settings), [policy]: POLICY },
    loans: [
      { from: homeFolder(places), to: "gemini", names: /^\.agents$/ },
      { from, to: "gemini/.gemini", names: /^(skills|commands|agents|extensions|hooks|servers|.*\.md)$/ },
      { from, to: "gemini/.gemini", names: /^(trustedFolders|mcp-server-enablement)\.json$/, copy: true },
      { from: join(from, "policies"), to: "gemini/.gemini/policies", names: /\.toml$/, copy: true },
    ],
    setAside,
  };
}

export const probe: HostProbe = {
  rehearse,
  shell: (command, seen) =>
    offers(seen, "run_shell_command") ? { tool: "run_shell_command", input: { command } } : undefined,
  listing: xmlListing,
  toolPrefix: (server) => `${server}_`.replace(/^(mcp_)?/, "mcp_").replace(/[^\w.:-]/g, "_"),
  longToolName: { length: 63, keptAtStart: 30 },
};
