import { readFileSync, statSync } from "node:fs";
import { toDiagnostic, unlessBroken } from "../base/errors.js";
import { isExecutable } from "../base/files.js";
import { parseDocument } from "../skill/front-matter.js";
import type { AuditedFile, Role, Target } from "./rule.js";

export const MOST_FILE_MIB = 4;

const ROLES: [Role, RegExp][] = [
  ["instructions", /\/skill\.md$|\/(?:skills|commands|agents)\/[^/]+\.md$/i],
  [
    "settings",
    /\/(?:hooks?|[^/]*mcp[^/]*|plugin|marketplace|settings(?:\.local)?|opencode|gemini-extension|\.kitbag-(?:hook|server))\.jsonc?$|\/\.codex\/config\.toml$/i,
  ],
  ["script", /\.(?:sh|bash|zsh|fish|ps1|psm1|bat|cmd|py|rb|pl|php|lua|[cm]?[jt]s)$|\/(?:makefile|justfile)$/i],
  ["document", /\.(?:mdx?|markdown|txt|rst|html?|jsonc?|ya?ml|toml|xml|csv)$/i],
];

function roleOf(path: string, text: string, executable: boolean): Role {
  const portable = path.replaceAll("\\", "/");
  const named = ROLES.find(([, pattern]) => pattern.test(portable))?.[0];
  if (named && named !== "document") return named;
  if (text.startsWith("#!")) return "script";
  return (
    named ?? (!text.includes("\0") && (executable || /\/(?:scripts|bin)\/[^/]+$/.test(portable)) ? "script" : "other")
  );
}

/** Never throws: a file that cannot be read comes back with a `fault`. */
export function readTarget(target: Target): AuditedFile {
  // It may be binary, so only its name can make it a script.
  const unread = (fault?: AuditedFile["fault"]): AuditedFile => ({
    ...target,
    role: target.role ?? roleOf(target.path, "\0", false),
    text: "",
    fault,
  });
  if (target.link) return unread();
  try {
    const stats = statSync(target.path);
    if (!stats.isFile()) return unread({ kind: "unreadable", detail: "it is not a regular file" });
    if (stats.size > MOST_FILE_MIB * 1024 * 1024) return unread({ kind: "large" });
    const decoded = new TextDecoder().decode(readFileSync(target.path));
    const text = decoded.includes("\n") ? decoded : decoded.replaceAll("\r", "\n");
    const role = target.role ?? roleOf(target.path, text, isExecutable(stats));
    const document = role === "instructions" ? unlessBroken(() => parseDocument(text)) : undefined;
    return { ...target, role, text, document, fault: text.includes("\0") ? { kind: "binary" } : undefined };
  } catch (error) {
    return unread({ kind: "unreadable", detail: toDiagnostic(error).message.split(",")[0] });
  }
}
