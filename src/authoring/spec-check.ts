import { type Diagnostic, errorDiagnostic } from "../base/diagnostics.js";
import { entriesAt, isRecord } from "../base/records.js";
import type { MarkdownDocument } from "../skill/front-matter.js";
import { isSpecName, SPEC_NAME_RULE } from "../skill/ids.js";
import { SPEC_KEYS } from "../skill/markdown-skill.js";
import { parseYaml, usesAdvancedYaml, type YamlResult } from "../skill/yaml.js";

const MOST_CHARACTERS = { description: 1024, compatibility: 500 };

function syntaxProblem(text: string, frontMatter: string, parsed: YamlResult): string | undefined {
  if (text.startsWith("\uFEFF")) return "The file starts with a byte-order mark";
  if (!text.startsWith("---")) return "The front matter does not start on the first line";
  if (!parsed.ok) return `The front matter is not valid YAML (${parsed.reason})`;
  if (usesAdvancedYaml(frontMatter))
    return "The spec's validator rejects [lists] and {maps} in brackets, anchors and tags";
  if (frontMatter.includes("---"))
    return 'The spec\'s validator ends the front matter at any "---", even within a value';
  return undefined;
}

/**
 * What the Agent Skills specification, or its reference validator, rejects in a SKILL.md whose folder is `folderName`.
 * `document` must have typed scalars, since the spec wants strings.
 */
export function specProblems(folderName: string, text: string, document: MarkdownDocument): Diagnostic[] {
  const { frontMatter } = document;
  const problems: Diagnostic[] = [];
  const report = (code: string, key: string, message: string, hint?: string, parent?: string): void => {
    problems.push(errorDiagnostic(code, message, { line: document.lineOf(key, parent) ?? 1, hint }));
  };
  if (frontMatter === undefined) {
    report(
      "SPEC_FRONTMATTER",
      "",
      "The file has no front matter",
      "Add a name and a description between two lines of ---.",
    );
    return problems;
  }
  const exportHint = "`kitbag export` writes a copy that conforms.";
  const parsed = parseYaml(frontMatter, "typed");
  const syntax = syntaxProblem(text, frontMatter, parsed);
  if (syntax) {
    const line = parsed.ok ? 1 : parsed.line + 1;
    problems.push(errorDiagnostic("SPEC_FRONTMATTER", syntax, { line, hint: exportHint }));
  }
  // Other tools see the values without kitbag's repairs.
  const data = parsed.ok && isRecord(parsed.value) ? parsed.value : document.data;

  for (const key of Object.keys(data).filter((name) => !SPEC_KEYS.includes(name))) {
    report("SPEC_KEY", key, `${key} is not one of the spec's keys`, `Move it under metadata. ${exportHint}`);
  }
  for (const key of SPEC_KEYS.filter((name) => name !== "metadata")) {
    const value = data[key];
    const isRequired = key === "name" || key === "description";
    if (value === undefined ? isRequired : typeof value !== "string" || (key !== "allowed-tools" && !value.trim())) {
      const isEmpty = value == null || typeof value === "string";
      report(
        "SPEC_VALUE",
        key,
        `${key} ${isEmpty ? "is missing or empty" : "must be one string"}`,
        isEmpty ? undefined : exportHint,
      );
    }
  }
  for (const [key, most] of Object.entries(MOST_CHARACTERS)) {
    const value = data[key];
    const length = typeof value === "string" ? [...value].length : 0;
    if (length > most)
      report("SPEC_VALUE", key, `${key} has ${length} characters; the spec allows ${most}`, "Shorten it.");
  }

  const name = typeof data.name === "string" ? data.name.trim() : "";
  if (name && !isSpecName(name)) report("SPEC_NAME", "name", `name "${name}" is not valid`, `Use ${SPEC_NAME_RULE}.`);
  if (name && name.normalize("NFKC") !== folderName.normalize("NFKC")) {
    report(
      "SPEC_NAME",
      "name",
      `name "${name}" differs from the folder's name, "${folderName}"`,
      "Make them the same.",
    );
  }

  if (data.metadata != null && !isRecord(data.metadata))
    report("SPEC_VALUE", "metadata", "metadata must be a map", exportHint);
  for (const [key, value] of entriesAt(data, ["metadata"])) {
    if (typeof value !== "string")
      report("SPEC_VALUE", key, `metadata.${key} must be a string`, `Quote it. ${exportHint}`, "metadata");
  }
  return problems;
}
