import { pathToFileURL } from "node:url";
import type { Diagnostic } from "../base/diagnostics.js";
import { sha256 } from "../base/hash.js";
import { isInside, portableRelative } from "../base/paths.js";

export type SarifLevel = "error" | "warning" | "note";

interface SarifResult {
  rule: string;
  level: SarifLevel;
  message: string;
  /** Absolute. */
  path: string;
  line: number;
  column?: number;
  /** Stays the same when the line moves. */
  fingerprint?: string;
  /** Why a file outside the source has set this result aside. */
  suppressedFor?: string;
  properties: object;
}

interface SarifRun {
  description: string;
  /** Keeps this run's alerts apart from those of kitbag's other commands, which have the same tool's name. */
  category?: string;
  root: string;
  rules: { id: string; summary: string; advice: string; level: SarifLevel; tags: string[] }[];
  results: SarifResult[];
  diagnostics: Diagnostic[];
  isComplete: boolean;
}

/** In a message, brackets make a link and braces a placeholder. */
const plainText = (text: string): string => text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");

function artifactLocation(root: string, path: string): { uri: string; uriBaseId?: string } {
  if (!isInside(root, path)) return { uri: pathToFileURL(path).href };
  const uri = portableRelative(root, path).split("/").map(encodeURIComponent).join("/");
  return { uri: uri || ".", uriBaseId: "%SRCROOT%" };
}

function notification(root: string, { code, severity, message, path, line }: Diagnostic): object {
  const region = line && { startLine: line };
  return {
    descriptor: { id: code },
    level: severity === "info" ? "note" : severity,
    message: { text: plainText(message) },
    ...(path && { locations: [{ physicalLocation: { artifactLocation: artifactLocation(root, path), region } }] }),
  };
}

/** A SARIF 2.1.0 log of one run. */
export function sarifLog({ description, category, root, rules, results, diagnostics, isComplete }: SarifRun): object {
  const occurrences = new Map<string, number>();

  function result({ rule, level, message, path, line, column, ...more }: SarifResult): object {
    const location = artifactLocation(root, path);
    const hash = sha256(`${rule}\n${location.uri}\n${more.fingerprint}`).slice(0, 16);
    occurrences.set(hash, (occurrences.get(hash) ?? 0) + 1);
    const justification = more.suppressedFor;
    return {
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id }) => id === rule),
      level,
      message: { text: plainText(message) },
      locations: [
        { physicalLocation: { artifactLocation: location, region: { startLine: line, startColumn: column } } },
      ],
      // The only key that GitHub reads.
      partialFingerprints: { primaryLocationLineHash: `${hash}:${occurrences.get(hash)}` },
      // SARIF wants the list on every result of a run, or on none.
      ...(hasSuppressions && {
        suppressions: justification ? [{ kind: "external", status: "accepted", justification }] : [],
      }),
      properties: more.properties,
    };
  }

  const hasSuppressions = results.some(({ suppressedFor }) => suppressedFor);
  const driver = {
    name: "kitbag",
    version: PACKAGE_VERSION,
    fullDescription: { text: description },
    rules: rules.map(({ id, summary, advice, level, tags }) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: `${summary.replace(/\.$/, "")}. ${advice}` },
      help: { text: advice },
      defaultConfiguration: { level },
      properties: { tags },
    })),
  };
  const toolExecutionNotifications = diagnostics.map((diagnostic) => notification(root, diagnostic));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver },
        ...(category && { automationDetails: { id: `${category}/` } }),
        columnKind: "utf16CodeUnits",
        invocations: [{ executionSuccessful: isComplete, toolExecutionNotifications }],
        results: results.map(result),
      },
    ],
  };
}
