import { sha256 } from "../base/hash.js";
import { pacer } from "../base/pacer.js";
import { compareText, count } from "../base/text.js";
import { maskSecrets } from "../secrets/mask.js";
import { excerptOf } from "./excerpt.js";
import type { KnownIds } from "./known-ids.js";
import { indexLines, type LineIndex } from "./lines.js";
import { passagesOf } from "./passages.js";
import { readTarget } from "./read-target.js";
import type { AuditedFile, Hit, Passage, Rule, Target } from "./rule.js";
import { RULES } from "./rules.js";
import { bySeverity, isAtLeast } from "./severity.js";
import type { AuditFinding } from "./types.js";

const MOST_PER_RULE_AND_FILE = 50;
const MOST_LINES_OF_A_VALUE = 100;

interface PlacedHit {
  hit: Hit;
  line: number;
  /** The value that it was found in, if not in the file's own text. */
  value?: Passage;
}

/** The worst hit of each value and of each line. A line adds nothing to what was found in a value on it. */
function placedHits(rule: Rule, file: AuditedFile, passages: Passage[], lines: LineIndex, ids: KnownIds): PlacedHit[] {
  const worst = new Map<string, PlacedHit>();
  const ofValues = new Map<number, Hit>();
  const outdoes = (hit: Hit, other?: Hit): boolean => !other || !isAtLeast(other.severity, hit.severity);

  function add(hit: Hit, value?: Passage): void {
    const line = lines.numberAt((value?.place ?? hit).start);
    const key = value?.place ? `at ${value.place.start}` : `line ${line}`;
    const isRepeat = value?.kind !== "command" && !outdoes(hit, ofValues.get(line));
    if (isRepeat || !outdoes(hit, worst.get(key)?.hit)) return;
    worst.set(key, { hit, line, value });
    const last = value?.place ? Math.min(lines.numberAt(value.place.end), line + MOST_LINES_OF_A_VALUE) : 0;
    for (let covered = line; covered <= last; covered++) {
      if (outdoes(hit, ofValues.get(covered))) ofValues.set(covered, hit);
    }
  }

  for (const passage of passages) {
    for (const hit of rule.inPassage?.(passage, file) ?? []) add(hit, passage.place && passage);
  }
  for (const hit of rule.inFile?.(file, ids) ?? []) add(hit);
  return [...worst.values()].sort((a, b) => bySeverity(a.hit, b.hit) || a.line - b.line);
}

export function auditFile(file: AuditedFile, ids: KnownIds): AuditFinding[] {
  const { path, artifact } = file;
  const [passages, lines] = [passagesOf(file), indexLines(file.text)];

  /** The whole value, or the whole lines, that a hit lies in. */
  function contextOf({ hit, line, value }: PlacedHit): { text: string; offset: number } {
    if (value) return { text: value.text, offset: hit.start };
    if (hit.start === hit.end) return { text: "", offset: 0 };
    const { start } = lines.line(line);
    return { text: file.text.slice(start, lines.line(lines.numberAt(hit.end - 1)).end), offset: hit.start - start };
  }

  function findingOf(rule: Rule, placed: PlacedHit, standsFor = [placed]): AuditFinding {
    const { hit, line, value } = placed;
    const { text, offset } = contextOf(placed);
    const others = standsFor.length - 1;
    const found = standsFor.map((each) => contextOf(each).text.trim()).join("\n");
    return {
      rule: rule.id,
      severity: hit.severity,
      path,
      line,
      ...(text && { column: (value?.place ?? hit).start - lines.line(line).start + 1 }),
      reason: others > 0 ? `${hit.reason} (and ${count(others, "more place")} in this file)` : hit.reason,
      ...(text && { excerpt: excerptOf(text, offset) }),
      ...(artifact && { artifact }),
      // Masked, so that a guess at a reported secret cannot be checked against the hash.
      fingerprint: sha256(`${rule.id}\n${maskSecrets(found) || hit.reason}`).slice(0, 32),
    };
  }

  return RULES.flatMap((rule) => {
    const hits = placedHits(rule, file, passages, lines, ids);
    const rest = hits.splice(MOST_PER_RULE_AND_FILE - 1);
    return [...hits.map((hit) => findingOf(rule, hit)), ...(rest[0] ? [findingOf(rule, rest[0], rest)] : [])];
  });
}

export function inReportOrder(a: AuditFinding, b: AuditFinding): number {
  return bySeverity(a, b) || compareText(a.path, b.path) || a.line - b.line;
}

/** Reads each target and applies every rule. Nothing in a file can turn a rule off. */
export async function auditFiles(
  targets: Target[],
  ids: KnownIds,
  onProgress?: (message: string) => void,
): Promise<AuditFinding[]> {
  const pause = pacer((done) => onProgress?.(`Auditing files: ${done}/${targets.length}`));
  const findings: AuditFinding[][] = [];
  for (const target of targets) {
    findings.push(auditFile(readTarget(target), ids));
    await pause();
  }
  return findings.flat().sort(inReportOrder);
}
