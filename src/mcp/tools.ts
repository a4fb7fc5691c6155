import { type CallToolResult, fromJsonSchema, type JsonSchemaType, type McpServer } from "@modelcontextprotocol/server";
import { type Library, type LibraryOptions, openLibrary } from "../disclosure/open-library.js";
import type { Phase } from "../skill/manifest.js";
import { listPage, matchList } from "./listings.js";
import { refusal, textResult } from "./results.js";

export interface ServerOptions {
  library: LibraryOptions;
  /** Gates loads, as on `kitbag load`. */
  host?: string;
}

interface Tool<Arguments> {
  description: string;
  /** Plain JSON Schema: one generated from zod is longer, and hosts send it on every turn. */
  properties: Record<keyof Arguments, JsonSchemaType>;
  required?: (keyof Arguments & string)[];
  call(library: Library, args: Arguments): Promise<CallToolResult>;
}

const TEXT = { type: "string" } as const;
const MOST_MATCHES = 20;

/** Each handler names the arguments that it passes on, so no caller can slip in an option such as `trust`. */
export function registerTools(server: McpServer, options: ServerOptions, runsScripts: boolean): void {
  function register<Arguments>(name: string, { description, call, ...schema }: Tool<Arguments>): void {
    const inputSchema = fromJsonSchema<Arguments>({ type: "object", ...schema });
    const annotations = { readOnlyHint: true, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, (args) =>
      // Opened afresh, so that every answer is of the files as they are now.
      openLibrary(options.library)
        .then((library) => call(library, args))
        .catch(refusal),
    );
  }

  register<{ cursor?: string }>("skill_list", {
    description: "List all skills, a page at a time. Pass nextCursor as cursor for more.",
    properties: { cursor: TEXT },
    call: async (library, { cursor }) => listPage(await library.list(), cursor, library.diagnostics),
  });

  register<{ task: string; phase?: Phase; limit?: number }>("skill_match", {
    description: "Find the skills for a task described in plain words, best first.",
    properties: { task: TEXT, phase: TEXT, limit: { type: "integer", maximum: MOST_MATCHES } },
    required: ["task"],
    call: async (library, { task, phase, limit }) =>
      matchList(await library.match(task, { phase, limit }), library.diagnostics),
  });

  register<{ id: string }>("skill_load", {
    description: "Get a skill's instructions.",
    properties: { id: TEXT },
    required: ["id"],
    async call(library, { id }) {
      const { text, diagnostics } = await library.load(id, { host: options.host, surface: "mcp" });
      return textResult(text, diagnostics, runsScripts);
    },
  });

  register<{ id: string; path: string; offset?: number }>("skill_read_resource", {
    description: "Read a file that a loaded skill lists.",
    properties: { id: TEXT, path: TEXT, offset: { type: "integer" } },
    required: ["id", "path"],
    async call(library, { id, path, offset }) {
      const { text, diagnostics, nextOffset } = await library.read(id, path, { offset, host: options.host });
      const hint = `Continue with skill_read_resource at offset ${nextOffset}.`;
      return textResult(
        text,
        diagnostics.map((diagnostic) => (diagnostic.code === "READ_CUT" ? { ...diagnostic, hint } : diagnostic)),
        runsScripts,
      );
    },
  });
}
