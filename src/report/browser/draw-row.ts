import { byteSize, count, shellWord } from "../../base/text.js";
import type { SkillRow } from "../skill-row.js";

type Child = Node | string | false | undefined;

/** A string becomes a text node, so nothing that a skill says is ever parsed as markup. */
function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

const badge = (kind: string, text: string): Node => element("span", { className: `badge ${kind}` }, text);

function flagsOf({ shadowedBy, disabled, findings, alike }: SkillRow): Child[] {
  return [
    shadowedBy && badge("warning", `Shadowed by ${shadowedBy[0]}`),
    disabled && badge("info", "Disabled"),
    findings !== undefined && badge("warning", count(findings, "finding")),
    alike && badge("info", "Easily confused"),
  ];
}

function detailsOf(row: SkillRow): Node {
  const facts: [string, Child][] = [
    ["Qualified id", row.qualifiedId],
    ["From", row.source],
    ["Path", row.path],
    [
      "Holds",
      `${byteSize(row.bytes)} of instructions, ${count(row.resources, "resource")}, ${count(row.scripts, "script")}`,
    ],
    ["Shadowed by", row.shadowedBy?.join(" at ")],
    ["Shadows", row.shadows?.join(", ")],
    ["Described like", row.alike?.join(", ")],
    ["Last loaded", row.lastLoad],
    ["Read it", element("code", {}, `kitbag show ${shellWord(row.qualifiedId)}`)],
    ["Audit it", row.findings !== undefined && element("code", {}, `kitbag audit ${shellWord(row.id)}`)],
  ];
  const terms = facts.flatMap(([name, value]) => (value ? [element("dt", {}, name), element("dd", {}, value)] : []));
  return element("tr", { className: "details" }, element("td", { colSpan: 5 }, element("dl", {}, ...terms)));
}

function loadsOf({ loads, shadowedBy, disabled }: SkillRow): Child[] {
  if (loads === undefined) return [element("span", { className: "aside" }, shadowedBy || disabled ? "–" : "unknown")];
  const [amount, noun] = count(loads, "load").split(" ");
  return [amount, element("span", { className: "unit" }, ` ${noun}`)];
}

/** The skill's row, whose button adds a row of details below it. */
export function drawRow(row: SkillRow): Node {
  const toggle = element("button", { type: "button", className: "id", ariaExpanded: "false" }, row.id);
  const description = element("p", { className: "description", dir: "auto" }, row.description);
  const drawn = element(
    "tr",
    {},
    element("th", { scope: "row" }, element("div", { className: "title" }, toggle, ...flagsOf(row)), description),
    element("td", {}, row.origin),
    element("td", {}, row.trusted ? "Trusted" : badge("warning", "Untrusted")),
    element("td", {}, byteSize(row.bytes)),
    element("td", {}, ...loadsOf(row)),
  );
  toggle.addEventListener("click", () => {
    const isOpen = drawn.classList.toggle("open");
    toggle.ariaExpanded = String(isOpen);
    if (isOpen) drawn.after(detailsOf(row));
    else drawn.nextElementSibling?.remove();
  });
  return drawn;
}
