import * as z from "zod/mini";
import { staysBelow } from "../base/paths.js";
import { ALIAS_RULE, isAlias, isGitLocation, isPackageName, isRef, PACKAGE_NAME_RULE } from "./package-rules.js";
import type { Permission, Settings } from "./settings.js";

export const SETTINGS_FORMAT = { code: "SETTINGS", version: 1 };

/** What a repository may do with a setting: set it, only tighten it, or nothing. */
type Access<T> =
  | { access: "open"; projectOnly?: true }
  | { access: "narrow-only"; isNarrower: (value: T, than: T) => boolean }
  | { access: "operator-only" };

export type Setting<T> = Access<T> & { schema: z.ZodMiniType<T>; default: T; description: string };

const KiB = 1024;
const MiB = 1024 * KiB;
const PERMISSIONS: readonly Permission[] = ["allow", "ask", "deny"];

const permission = (description: string): Setting<Permission> => ({
  access: "narrow-only",
  isNarrower: (value, than) => PERMISSIONS.indexOf(value) > PERMISSIONS.indexOf(than),
  schema: z.enum(PERMISSIONS),
  default: "allow",
  description,
});

const limit = (value: number, description: string, least = 1): Setting<number> => ({
  access: "operator-only",
  schema: z.int().check(z.minimum(least)),
  default: value,
  description,
});

const onUnlessTurnedOff = (description: string): Setting<boolean> => ({
  access: "narrow-only",
  isNarrower: (value) => !value,
  schema: z.boolean(),
  default: true,
  description,
});

const ids = (description: string): Setting<string[]> => ({
  access: "open",
  schema: z.array(z.string()),
  default: [],
  description,
});

const switches = (description: string): Setting<string[]> => ({
  access: "operator-only",
  schema: z.array(
    z
      .string()
      .check(z.refine((name) => /^([^*]+|@[^*]+\/\*)$/.test(name), "expected an id, @<scope>/<id> or @<scope>/*")),
  ),
  default: [],
  description,
});

const packageSpecSchema = z.strictObject({
  url: z.string().check(z.refine(isGitLocation, "expected a git URL or a path")),
  ref: z.optional(z.string().check(z.refine(isRef, "expected a branch, tag or commit"))),
  path: z.optional(z.string().check(z.refine(staysBelow, "expected a folder inside the repository"))),
  skills: z.optional(z.array(z.string())),
  aliases: z.optional(z.record(z.string(), z.string().check(z.refine(isAlias, ALIAS_RULE)))),
});

export const SETTINGS: { [Key in keyof Settings]: Setting<Settings[Key]> } = {
  hosts: {
    access: "open",
    schema: z.array(z.string()),
    default: [],
    description: "The hosts to deliver to.",
  },
  packages: {
    access: "open",
    projectOnly: true,
    schema: z.record(z.string().check(z.refine(isPackageName, PACKAGE_NAME_RULE)), packageSpecSchema),
    default: {},
    description: "The project's packages by name. For one skill id, the first wins.",
  },
  catalogs: {
    access: "open",
    schema: z.array(z.string().check(z.minLength(1))),
    default: [],
    description: "AIR catalogs: manifests, folders or github:// URIs. Paths start at this file's folder.",
  },
  root: {
    access: "open",
    schema: z.string(),
    default: "",
    description: "The catalog root whose defaults to deliver. If empty, the one that fits the repository's origin.",
  },
  "select.skills": ids("The catalog's skills to deliver beside the root's defaults."),
  "select.mcpServers": ids("The catalog's MCP servers to deliver beside the root's defaults."),
  "select.hooks": ids("The catalog's hooks to deliver beside the root's defaults."),
  "select.plugins": ids("The catalog's plugins to deliver beside the root's defaults."),
  "without.skills": ids("The skills to leave out of the root's defaults."),
  "without.mcpServers": ids("The MCP servers to leave out of the root's defaults."),
  "without.hooks": ids("The hooks to leave out of the root's defaults."),
  "without.plugins": ids("The plugins to leave out of the root's defaults."),
  "skills.disabled": switches("The skills that are never offered or loaded."),
  "skills.enabled": switches("The exceptions to a wider entry of skills.disabled."),
  "listing.budgetBytes": {
    access: "open",
    schema: z.int().check(z.minimum(2 * KiB)),
    default: 8 * KiB,
    description: "What one host's model may be shown of skills on every turn. The rest are on demand.",
  },
  "listing.pin": ids("The skills that hosts list natively, whatever the budget."),
  "listing.onDemand": ids("The skills that are never delivered natively."),
  "gateway.skill": onUnlessTurnedOff("Whether prepare delivers the skill that leads to all others."),
  "gateway.allowRules": {
    access: "open",
    schema: z.union([z.boolean(), z.literal("ask")]),
    default: "ask",
    description: "Whether prepare lets hosts run kitbag's match, load and read without asking.",
  },
  "gateway.mcp": ids("The hosts that get kitbag's MCP server. If not set, those that may have no shell."),
  "hooks.enabled": onUnlessTurnedOff("Whether kitbag's own hooks are registered, and do anything."),
  "hooks.hints": onUnlessTurnedOff("Whether a prompt brings a hint of the skills that fit it."),
  "hooks.context": onUnlessTurnedOff("Whether hooks supply the instruction files that a host would not read."),
  "index.enabled": onUnlessTurnedOff("Whether models get the standing index, and delegates a pointer to skills."),
  "index.filter": {
    access: "operator-only",
    schema: z.boolean(),
    default: true,
    description: "Whether the index leaves out families of skills that the repository shows no sign of needing.",
  },
  "delegation.expensiveModels": {
    access: "operator-only",
    schema: z.array(z.string().check(z.minLength(1))),
    default: [],
    description: "Parts of the names of models that a generic delegate must not inherit.",
  },
  "delegation.model": {
    access: "operator-only",
    schema: z.string(),
    default: "",
    description: "The model that such a delegate gets instead. If empty, the dispatch is denied.",
  },
  "agent.host": {
    access: "operator-only",
    schema: z.string(),
    default: "",
    description: "The host that kitbag asks when it needs a model. If empty, a configured or installed one.",
  },
  "agent.models": {
    access: "operator-only",
    schema: z.record(z.string(), z.string().check(z.regex(/^[^\s-]/, "expected the name of a model"))),
    default: {},
    description: "By host, the model that such an agent uses in place of the host's own choice.",
  },
  "agent.profiles": {
    access: "operator-only",
    schema: z.record(z.string(), z.string().check(z.regex(/^\w[\w-]*$/, "expected the name of a profile"))),
    default: {},
    description: "By host, the profile of the host's own settings that such an agent uses. Only Codex has profiles.",
  },
  "policy.shell": permission("Whether skills that need a shell may load, and scripts and checks run commands."),
  "policy.repoWrite": permission(
    "Whether skills that need to write in the repository may load, and scripts' agents write.",
  ),
  "policy.network": permission("Whether skills that need the network may load."),
  "policy.present": {
    ...permission("Whether artifact present may serve a file on loopback. With ask, it needs --approve."),
    default: "ask",
  },
  "permits.limit": limit(1, "How many heavy commands kitbag runs at once on this machine."),
  "permits.patterns": {
    access: "operator-only",
    schema: z.array(z.string().check(z.refine((pattern) => pattern.trim() !== "", "expected the start of a command"))),
    default: [],
    description: "More commands that count as heavy, by their first words. * stands for any text.",
  },
  "scripts.concurrency": limit(4, "How many agents of one each step run at once."),
  "scripts.maxElements": limit(200, "The most elements that one each step puts agents on."),
  "scripts.timeoutSeconds": {
    ...limit(600, "How long a script's command or agent may take, unless its step says otherwise."),
    schema: z.int().check(z.minimum(1), z.maximum(7 * 24 * 3600)),
  },
  "scripts.mcp": {
    access: "operator-only",
    schema: z.boolean(),
    default: false,
    description: "Whether kitbag's MCP server offers a tool that runs scripts.",
  },
  "frontend.command": {
    access: "open",
    schema: z.string().check(z.refine((command) => !command.includes("\0"), "expected a command with no NUL in it")),
    default: "",
    description: "The command that serves the app on 127.0.0.1 and $PORT. If empty, frontend render finds one.",
  },
  "frontend.folder": {
    access: "open",
    schema: z.string().check(z.refine(staysBelow, "expected a folder inside the project")),
    default: "",
    description: "The folder of the app that frontend render starts, from the project's root.",
  },
  "frontend.routes": {
    access: "open",
    schema: z
      .array(z.string().check(z.regex(/^\s*\/(?![/\\])/, "expected a path such as /pricing")))
      .check(z.maxLength(8, "expected at most 8 routes")),
    default: [],
    description: "The paths that frontend render captures. If empty, those that it finds.",
  },
  "frontend.timeoutSeconds": {
    access: "open",
    schema: z.int().check(z.minimum(1), z.maximum(3600)),
    default: 90,
    description: "How long frontend render waits for the server to answer, and for each page.",
  },
  "frontend.browser": {
    access: "operator-only",
    schema: z.string(),
    default: "",
    description: "The absolute path of Chromium, Chrome or Edge. If empty, it is looked for.",
  },
  "frontend.advisoryAxeRules": {
    access: "operator-only",
    schema: z.array(z.string()),
    default: [],
    description: "The ids of axe-core's rules whose violations are reported without failing a render.",
  },
  "frontend.withoutRender": {
    access: "operator-only",
    schema: z.record(z.string(), z.string().check(z.regex(/\S/, "expected a reason"))),
    default: {},
    description: "By a repository's folder, why its workflows need no render and no visual review.",
  },
  "journal.enabled": {
    access: "operator-only",
    schema: z.boolean(),
    default: true,
    description: "Whether loads are recorded.",
  },
  "journal.maxBytes": limit(2 * MiB, "The size past which the journal drops its oldest events.", 4 * KiB),
  "limits.descriptionCharacters": limit(8192, "The longest description."),
  "limits.skillFileBytes": limit(MiB, "The largest SKILL.md or flat manifest."),
  "limits.instructionBytes": limit(512 * KiB, "The most instructions in one skill."),
  "limits.stackBytes": limit(512 * KiB, "The most instructions in a skill and its dependencies together."),
  "limits.resourceBytes": limit(32 * MiB, "The largest resource."),
  "limits.bundleBytes": limit(128 * MiB, "The size of all the resources of one skill."),
  "limits.bundleFiles": limit(5000, "The most resources in one skill."),
  "limits.readBytes": limit(32 * KiB, "The most that one read returns.", 4),
};

export const SETTING_KEYS = Object.keys(SETTINGS) as (keyof Settings)[];

export function isSettingKey(key: string): key is keyof Settings {
  return Object.hasOwn(SETTINGS, key);
}
