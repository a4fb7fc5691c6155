import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../base/records.js";

export type Fields = Record<string, unknown>;

/** A tool call as Claude Code would have made it. */
export interface Call {
  name: string;
  /** Further names that a matcher may use for it. */
  aliases?: string[];
  input: Fields;
}

/** One of a host's tool calls. It is several of Claude Code's when it changes several files or places. */
export interface ToolUse {
  calls: Call[];
  /** The host's input, given each call's rewritten input. Undefined when the host's tool cannot express that. */
  restore(inputs: Fields[]): Fields | undefined;
}

export interface Tool {
  /** Claude Code's names for it. A body sees the first, unless `split` says otherwise. */
  as: [string, ...string[]];
  /** Claude Code's name for each field that the host names differently. */
  fields?: Record<string, string>;
  /** A field that the host gives in seconds and Claude Code in milliseconds. */
  inSeconds?: string;
  /** Undoes the host's own shorthands in a path. */
  plainPath?(path: string): string;
  split?(whole: ToolUse, cwd: string): ToolUse;
}

/** By the host's name. A tool that is not listed keeps its name and its fields. */
export type Tools = Readonly<Record<string, Tool>>;

/** The fields of Claude Code's tools that no host requires, so that a rewrite may take them away. */
const OPTIONAL_FIELDS = [
  "run_in_background",
  "timeout",
  "offset",
  "limit",
  "replace_all",
  "path",
  "glob",
  "-i",
  "model",
];

export function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** The text of a tool's result, whether it is a string or content blocks. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.flatMap((block) => textOf(block) || []).join("\n");
  return isRecord(value) ? textOf(value.text ?? value.content) : "";
}

function renamed(input: Fields, names: [from: string, to: string][]): Fields {
  const newNames = new Map(names);
  // A stray field under the new name must not hide the one that the tool will use.
  const isStray = (key: string): boolean =>
    !newNames.has(key) && names.some(([from, to]) => to === key && from in input);
  const entries = Object.entries(input).filter(([key]) => !isStray(key));
  return Object.fromEntries(entries.map(([key, value]) => [newNames.get(key) ?? key, value]));
}

function scaled(input: Fields, field: string | undefined, factor: number): Fields {
  return field && typeof input[field] === "number" ? { ...input, [field]: input[field] * factor } : input;
}

export function toHostFields(tool: Tool, input: Fields): Fields {
  const names = Object.entries(tool.fields ?? {}).map(([own, claude]): [string, string] => [claude, own]);
  return scaled(renamed(input, names), tool.inSeconds, 1 / 1000);
}

export function changedFields(before: Fields, after: Fields): Fields {
  return Object.fromEntries(Object.entries(after).filter(([key, value]) => !isDeepStrictEqual(before[key], value)));
}

export function toolUse(tools: Tools, name: string, hostInput: Fields, cwd: string): ToolUse {
  const tool = Object.hasOwn(tools, name) ? tools[name] : undefined;
  if (!tool) return { calls: [{ name, input: hostInput }], restore: ([input]) => input };

  const input = renamed(scaled(hostInput, tool.inSeconds, 1000), Object.entries(tool.fields ?? {}));
  if (typeof input.file_path === "string") {
    input.file_path = resolve(cwd, tool.plainPath?.(input.file_path) ?? input.file_path);
  }
  const whole: ToolUse = {
    calls: [{ name: tool.as[0], aliases: tool.split ? [] : tool.as.slice(1), input }],
    // The host may require fields that a body knows nothing of, so only changes are carried back.
    restore([rewritten = input]) {
      const isRemoved = (key: string): boolean => {
        const name = tool.fields?.[key] ?? key;
        return OPTIONAL_FIELDS.includes(name) && !(name in rewritten);
      };
      const kept = Object.entries(hostInput).filter(([key]) => !isRemoved(key));
      return { ...Object.fromEntries(kept), ...toHostFields(tool, changedFields(input, rewritten)) };
    },
  };
  return tool.split?.(whole, cwd) ?? whole;
}

/** Claude Code's `tool_response`, as far as the text of a result can give it. */
export function responseTo({ name, input }: Call, output: string): unknown {
  if (name === "Bash") return { stdout: output, stderr: "", interrupted: false };
  return name.startsWith("mcp__") ? [{ type: "text", text: output }] : { filePath: input.file_path, content: output };
}

/** For a host that runs the tool with the very object that it showed. */
export function replaceFields(input: Fields, rewritten: Fields): void {
  for (const key of Object.keys(input)) if (!Object.hasOwn(rewritten, key)) delete input[key];
  Object.assign(input, rewritten);
}
