import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import {
  type Call,
  changedFields,
  type Fields,
  fieldsOf,
  type Tools,
  type ToolUse,
  textOf,
  toHostFields,
  toolUse,
} from "./tools.js";

const PI_EVENTS: Readonly<Record<string, string>> = {
  SessionStart: "session_start",
  SessionEnd: "session_shutdown",
  UserPromptSubmit: "user_prompt",
  PreToolUse: "tool_call",
  PostToolUse: "tool_result",
  PostToolUseFailure: "tool_result",
  Stop: "agent_settled",
  PreCompact: "session_before_compact",
  PostCompact: "session_compact",
};

// Linux refuses to start a program when one variable is over 128 KiB.
const MAX_VARIABLE_BYTES = 32_768;

function plainPath(path: string): string {
  const plain = path.replace(/^@/, "").replace(/[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g, " ");
  return plain.startsWith("file:///") ? fileURLToPath(plain) : plain.replace(/^~(?=$|\/)/, () => homedir());
}

/** Pi's `edit` makes several replacements in one file, where Claude Code's makes one. */
function splitEdits(whole: ToolUse): ToolUse {
  const { edits, file_path } = whole.calls[0]?.input ?? {};
  if (!Array.isArray(edits) || edits.length === 0) return whole;
  const calls = edits.map(fieldsOf).map(({ oldText, newText }) => ({
    name: "Edit",
    input: { file_path, old_string: oldText, new_string: newText },
  }));
  return {
    calls,
    restore(inputs) {
      const merged = calls.map((call, index) => ({ ...call.input, ...inputs[index] }));
      const [path, ...otherPaths] = new Set(merged.map((input) => input.file_path));
      const rewritten = merged.map((input) => ({ oldText: input.old_string, newText: input.new_string }));
      return otherPaths.length > 0 ? undefined : whole.restore([{ file_path: path, edits: rewritten }]);
    },
  };
}

export const PI_TOOLS: Tools = {
  bash: { as: ["Bash"], inSeconds: "timeout" },
  powershell: { as: ["PowerShell"], inSeconds: "timeout" },
  read: { as: ["Read"], fields: { path: "file_path" }, plainPath },
  write: { as: ["Write"], fields: { path: "file_path" }, plainPath },
  edit: { as: ["Edit"], fields: { path: "file_path" }, plainPath, split: splitEdits },
  grep: { as: ["Grep"], fields: { ignoreCase: "-i" } },
  find: { as: ["Glob"] },
  ls: { as: ["LS"] },
};

function asPiCall({ name, input }: Call): { toolName: string; input: Fields } {
  const [toolName, tool] = Object.entries(PI_TOOLS).find(([, { as }]) => as[0] === name) ?? [name];
  const { old_string: oldText, new_string: newText, ...rest } = input;
  const fields = name === "Edit" ? { ...rest, edits: [{ oldText, newText }] } : input;
  return { toolName, input: tool ? toHostFields(tool, fields) : input };
}

/** The fields that a body written for Pi reads. */
export function piNaming(event: string, call: Call | undefined, output: string | undefined): Fields {
  const result = output === undefined ? {} : { content: output, isError: event === "PostToolUseFailure" };
  return { event: PI_EVENTS[event] ?? event, ...(call && asPiCall(call)), ...result };
}

export function piVariables(payload: Fields): Record<string, string> {
  const { event: EVENT, toolName: TOOL, input: INPUT, prompt: PROMPT, cwd: CWD } = payload;
  const variables = Object.entries({ EVENT, TOOL, INPUT, PROMPT, CWD, PAYLOAD: payload }).flatMap(([name, value]) => {
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return text && Buffer.byteLength(text) <= MAX_VARIABLE_BYTES && !text.includes("\0")
      ? [[`PI_HOOK_${name}`, text]]
      : [];
  });
  return { PI_HOOK: "1", ...Object.fromEntries(variables) };
}

function withValue(data: unknown, [key, ...rest]: string[], value: unknown): unknown {
  if (key === undefined) return value;
  if (!Array.isArray(data)) return { ...fieldsOf(data), [key]: withValue(fieldsOf(data)[key], rest, value) };
  return data.map((item, index) => (String(index) === key ? withValue(item, rest, value) : item));
}

/** Applies a `patchInput` reply, whose keys are dotted paths into Pi's input. */
export function patchedInput(call: Call, patch: Fields, cwd: string): Fields {
  const { toolName, input } = asPiCall(call);
  const patched = Object.entries(patch).reduce<unknown>(
    (data, [path, value]) => withValue(data, path.split("."), value),
    input,
  );
  const [rewritten] = toolUse(PI_TOOLS, toolName, fieldsOf(patched), cwd).calls;
  return { ...call.input, ...changedFields(call.input, rewritten?.input ?? {}) };
}

/** What a `content` reply adds. In Pi's dialect it replaces the result, so bodies repeat the output in it. */
export function addedText(content: unknown, output: string): string {
  const text = `\n${textOf(content).trim()}`;
  const echo = `\n${output.trim()}`;
  const start = echo === "\n" ? -1 : text.indexOf(echo);
  const end = start + echo.length;
  const splitsWord = /^\w\w$/.test(text.slice(end - 1, end + 1));
  return (start === -1 || splitsWord ? text : text.slice(0, start) + text.slice(end)).trim();
}
