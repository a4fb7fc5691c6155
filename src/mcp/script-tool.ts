import { type CallToolResult, fromJsonSchema, type McpServer } from "@modelcontextprotocol/server";
import { warning } from "../base/diagnostics.js";
import { UserError, unlessBroken } from "../base/errors.js";
import { untilSignalled } from "../base/signals.js";
import { count, printable } from "../base/text.js";
import type { Settings } from "../config/settings.js";
import { openWorkspace } from "../config/workspace.js";
import type { ScriptEvent } from "../scripts/types.js";
import { refusal, textResult } from "./results.js";
import type { ServerOptions } from "./tools.js";

interface Arguments {
  id: string;
  name: string;
  args?: string[];
  resume?: boolean;
}

export function settingsIfEnabled({ library }: ServerOptions): Settings | undefined {
  const settings = unlessBroken(() => openWorkspace({ ...library, global: true }).settings);
  return settings?.["scripts.mcp"] ? settings : undefined;
}

async function call(
  options: ServerOptions,
  { id, name, args, resume }: Arguments,
  { signal, onEvent }: { signal: AbortSignal; onEvent(event: ScriptEvent): void },
): Promise<CallToolResult> {
  const most = settingsIfEnabled(options)?.["limits.readBytes"];
  if (!most)
    throw new UserError("SCRIPTS_OFF", "The user has turned scripts.mcp off", { hint: "Ask the user to run it." });
  const { runScript } = await import("../scripts/run-script.js");
  const {
    status,
    output = "",
    diagnostics,
  } = await runScript({ ...options.library, host: options.host, skill: id, name, args, resume, signal, onEvent });
  if (status !== "done") {
    const hint = "Call this again with resume: true to redo only what failed or never ran.";
    const faults = diagnostics.map((one) => (one.code === "SCRIPT_UNFINISHED" ? { ...one, hint } : one));
    // Only the first few are shown, and the summary comes last.
    return { ...textResult("The script did not finish.", faults.reverse()), isError: true };
  }
  const bytes = Buffer.from(output);
  const cut = warning("RESULT_CUT", `This is the first ${most} of the result's ${count(bytes.length, "byte")}`, {
    hint: "A script with a long result should write it to a file.",
  });
  const text =
    printable(bytes.toString("utf8", 0, most).replaceAll("\r\n", "\n")) || "The script finished, and printed nothing.";
  return textResult(text, bytes.length > most ? [cut, ...diagnostics] : diagnostics);
}

/** No argument can trust a repository or answer for the user. */
export function registerScriptTool(server: McpServer, options: ServerOptions): void {
  const text = { type: "string" } as const;
  const definition = {
    description: "Do what `kitbag script <id> <name>` does. Run only the script that a loaded skill calls for.",
    inputSchema: fromJsonSchema<Arguments>({
      type: "object",
      properties: { id: text, name: text, args: { type: "array", items: text }, resume: { type: "boolean" } },
      required: ["id", "name"],
    }),
    annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
  };
  server.registerTool("skill_run_script", definition, (input, { mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    let progress = 0;
    function onEvent(event: ScriptEvent): void {
      if (progressToken === undefined || event.type === "output") return;
      const message = event.type === "step" ? event.summary : event.type === "element" ? event.element : event.message;
      // A client that has gone needs no progress.
      mcpReq
        .notify({ method: "notifications/progress", params: { progressToken, progress: ++progress, message } })
        .catch(() => undefined);
    }
    // A host ends its servers with a signal, which does not reach a script's children.
    return untilSignalled((ended) =>
      call(options, input, { signal: AbortSignal.any([ended, mcpReq.signal]), onEvent }),
    ).catch(refusal);
  });
}
