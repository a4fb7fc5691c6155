import type { AuditFinding } from "../../audit/types.js";
import { type Html, html } from "../../base/html.js";
import { groupBy } from "../../base/records.js";
import { count } from "../../base/text.js";
import type { Facts } from "../facts.js";
import { shownMessage, shownPath } from "../shown-text.js";
import { LEVELS } from "../skill-row.js";
import { figure } from "./axis.js";
import { badge, empty, prose, type Section, skillLink, someOf } from "./parts.js";

const FINDINGS = { open: 3, most: 50 };

/** The audit has masked the secrets in an excerpt, and spelled out what is invisible. */
function findingText({ workspace, library }: Facts, { artifact, path, line, reason, excerpt }: AuditFinding): Html {
  const owner =
    artifact && (library?.byName.has(artifact) ? skillLink(artifact) : html`<span class="id">${artifact}</span>`);
  return html`${owner}<p>${prose(shownMessage(workspace, reason))}</p><span class="place">${shownPath(workspace, path)}:${line}</span>
${excerpt && html`<samp class="excerpt">${excerpt}</samp>`}`;
}

function ruleGroup(facts: Facts, findings: [AuditFinding, ...AuditFinding[]]): Html {
  const [{ severity, rule }] = findings;
  const [level, word] = LEVELS[severity];
  const isOpen = severity === "high" && findings.length <= FINDINGS.open;
  return html`<details class="rule"${isOpen && " open"}><summary>${badge(level, word)} <span class="id">${rule}</span> <span class="aside">(${figure(findings.length)})</span></summary>
${someOf(findings, FINDINGS.most, (finding) => findingText(facts, finding), html`<code>kitbag audit --json</code>`)}</details>`;
}

export const audit: Section = {
  id: "audit",
  title: "Audit",
  body(facts) {
    if (!facts.audit) return undefined;
    const { findings, checked } = facts.audit;
    const scope = `${count(checked.files, "file")} of ${count(checked.skills, "skill")}`;
    if (findings.length === 0)
      return empty(`No finding in ${scope}, which is no proof of safety. \`kitbag audit <path>\` checks a clone.`);
    const groups = groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`);
    return html`<p class="lead">${count(findings.length, "finding")} in ${scope}. Each deserves a look, and none is a verdict. Secrets are masked.</p>
<div>${[...groups.values()].map((group) => ruleGroup(facts, group))}</div>`;
  },
};
