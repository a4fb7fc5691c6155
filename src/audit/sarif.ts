import { pathToFileURL } from "node:url";
import type { Diagnostic } from "../base/diagnostics.js";
import { sha256 } from "../base/hash.js";
import { isInside, portableRelative } from "../base/paths.js";
import { RULES } from "./rules.js";
import type { AuditFinding, AuditResult, AuditSeverity } from "./types.js";

const LEVELS: Record<AuditSeverity, string> = { high: "error", medium: "warning", low: "note" };

/** In a message, brackets make a link and braces a placeholder. */
const plainText = (text: string): string => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

function artifactLocation(root: string, path: string): { uri: string; uriBaseId?: string } {
  if (!isInside(root, path)) return { uri: pathToFileURL(path).href };
  const uri = portableRelative(root, path).split("/").map(encodeURIComponent).join("/");
  return { uri: uri || ".", uriBaseId: "%SRCROOT%" };
}

function notification(root: string, { code, severity, message, path }: Diagnostic): object {
  return {
    descriptor: { id: code },
    level: severity === "info" ? "note" : severity,
    message: { text: plainText(message) },
    ...(path && { locations: [{ physicalLocation: { artifactLocation: artifactLocation(root, path) } }] }),
  };
}

/**
 * A SARIF 2.1.0 log. The rules have no `security-severity`: GitHub would show that for each of a rule's findings, in
 * place of the finding's own level.
 */
export function toSarif({ findings, root, diagnostics }: AuditResult): object {
  const occurrences = new Map<string, number>();

  function result({
    rule,
    severity,
    path,
    line,
    column,
    reason,
    excerpt,
    artifact,
    fingerprint,
  }: AuditFinding): object {
    const location = artifactLocation(root, path);
    const hash = sha256(`${rule}\n${location.uri}\n${fingerprint}`).slice(0, 16);
    occurrences.set(hash, (occurrences.get(hash) ?? 0) + 1);
    return {
      ruleId: rule,
      ruleIndex: RULES.findIndex(({ id }) => id === rule),
      level: LEVELS[severity],
      message: { text: plainText(reason) },
      locations: [
        { physicalLocation: { artifactLocation: location, region: { startLine: line, startColumn: column } } },
      ],
      // The only key that GitHub reads.
      partialFingerprints: { primaryLocationLineHash: `${hash}:${occurrences.get(hash)}` },
      properties: { severity, excerpt, artifact },
    };
  }

  const driver = {
    name: "kitbag",
    version: PACKAGE_VERSION,
    fullDescription: { text: "A reviewer's aid: it finds known patterns, and cannot show that anything is safe." },
    rules: RULES.map(({ id, summary, advice, severity }) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: `${summary}. ${advice}` },
      help: { text: advice },
      defaultConfiguration: { level: LEVELS[severity] },
      properties: { tags: ["security"] },
    })),
  };
  const toolExecutionNotifications = diagnostics.map((diagnostic) => notification(root, diagnostic));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver },
        columnKind: "utf16CodeUnits",
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results: findings.map(result),
      },
    ],
  };
}
