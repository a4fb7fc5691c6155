import * as z from "zod/mini";
import { isRecord } from "../base/records.js";
import { refuseLongTexts } from "../catalog/limits.js";
import type { HookHandler } from "../portable/artifact.js";
import { type Declaration, fieldOf, itemsOf, objectOf, parseDeclaration } from "./declaration.js";
import { declarationsOf, HOOKS_FILE, type Plugin } from "./find-plugins.js";
import { attempt, type Findings } from "./findings.js";
import { asShellWord, parsePlaceholders, unfilledReason } from "./variables.js";

/** Without these, a hook would run more often than its author meant, or hold up what it should only watch. */
const TIMING_FIELDS = ["if", "once", "async", "asyncRewake"];

const groupSchema = z.object({ matcher: z.nullish(z.string()), hooks: z.array(z.unknown()) });
const commandSchema = z.object({
  command: z.string().check(z.regex(/\S/, "must not be empty")),
  args: z.optional(z.array(z.string())),
  timeout: z.optional(z.number().check(z.positive())),
});

function refusalOf(fields: Record<string, unknown>): string | undefined {
  const { type = "command", shell = "bash", command, args } = fields;
  if (type !== "command") return `its type is ${JSON.stringify(type)}`;
  if (shell !== "bash") return `its shell is ${JSON.stringify(shell)}`;
  const timing = TIMING_FIELDS.filter((key) => fields[key]).map((key) => `"${key}"`);
  return timing.length > 0 ? `it sets ${timing.join(" and ")}` : unfilledReason(JSON.stringify([command, args]));
}

function commandOf(item: Declaration): Omit<HookHandler, "event" | "matcher"> {
  const { command, args, timeout } = parseDeclaration(commandSchema, item);
  refuseLongTexts([command, args], () => ({ path: item.path }));
  return {
    command: args ? asShellWord(parsePlaceholders(command)) : command.trim(),
    args: (args ?? []).map(parsePlaceholders),
    env: {},
    ...(timeout === undefined ? {} : { timeoutSeconds: timeout }),
  };
}

export function readHandlers(plugin: Plugin, findings: Findings): HookHandler[] {
  const each = <T>(items: Declaration[], read: (item: Declaration) => T[]): T[] =>
    items.flatMap((item) => attempt(findings, `A hook of plugin ${plugin.name}`, () => read(item)));

  function readGroup(event: string, group: Declaration): HookHandler[] {
    const written = parseDeclaration(groupSchema, group).matcher;
    // Claude Code puts the plugin's name into the names of its servers' tools; delivered servers have plain ones.
    const matcher = written === "*" ? "" : written?.replaceAll(`mcp__plugin_${plugin.name}_`, "mcp__");
    return each(itemsOf(fieldOf(group, "hooks")), (item) => {
      const reason = refusalOf(objectOf(item));
      if (reason === undefined) return [{ event, ...(matcher ? { matcher } : {}), ...commandOf(item) }];
      findings.notCarried.push({ plugin: plugin.name, part: `${event} hook`, reason });
      return [];
    });
  }

  return each(declarationsOf(plugin, "hooks", HOOKS_FILE, findings), (declared) => {
    const top = objectOf(declared);
    if (top.modules) findings.notCarried.push({ plugin: plugin.name, part: "hook modules" });
    const events = "hooks" in top ? fieldOf(declared, "hooks") : declared;
    return Object.entries(objectOf(events))
      .filter(([key, value]) => key !== "modules" && (Array.isArray(value) || isRecord(value) || /^[A-Z]/.test(key)))
      .flatMap(([event]) => each(itemsOf(fieldOf(events, event)), (group) => readGroup(event, group)));
  });
}
