import { shellWord } from "../base/text.js";
import { FOLDER_VARIABLE, type Hook, PROJECT_VARIABLE, type Server } from "../portable/artifact.js";
import type { WantedFiles } from "../portable/files.js";
import { renderTemplate, type Template, type Variable, variablesOf } from "../portable/template.js";
import type { PreviewHook, PreviewServer } from "./types.js";

function spell({ name, fallback }: Variable): string {
  return `\${${name}${fallback === undefined ? "" : `:-${fallback}`}}`;
}

function word(template: Template): string {
  return template.map((piece) => (typeof piece === "string" ? shellWord(piece) : spell(piece))).join("") || "''";
}

function texts(templates: Record<string, Template>): Record<string, string> {
  return Object.fromEntries(Object.entries(templates).map(([key, value]) => [key, renderTemplate(value, spell)]));
}

function variableNames(templates: Template[]): string[] {
  const names = new Set(templates.flatMap(variablesOf).map(({ name }) => name));
  return [...names].filter((name) => name !== FOLDER_VARIABLE && name !== PROJECT_VARIABLE).sort();
}

export function filesOf(part: Hook | Server): WantedFiles {
  return ("files" in part && part.files) || new Map();
}

export function previewHook({ id, handlers, files }: Hook): PreviewHook {
  return {
    id,
    handlers: handlers.map(({ event, matcher, command, args }) => ({
      event,
      matcher,
      command: [command, ...args.map(word)].join(" "),
    })),
    files: [...files.keys()],
  };
}

export function previewServer(server: Server): PreviewServer {
  const { id, type } = server;
  const files = [...filesOf(server).keys()];
  if (server.type === "stdio") {
    const words = [server.command, ...server.args];
    const variables = variableNames([...words, ...Object.values(server.env)]);
    return { id, type, command: words.map(word).join(" "), env: texts(server.env), variables, files };
  }
  const { url, headers, oauth } = server;
  const variables = variableNames([url, ...Object.values(headers), oauth?.clientId ?? []]);
  return { id, type, url: renderTemplate(url, spell), headers: texts(headers), variables, files };
}
