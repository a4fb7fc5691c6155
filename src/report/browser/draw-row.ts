import { byteSize, shellWord } from "../../base/text.js";
import { LEVELS, type SkillRow } from "../skill-row.js";
import { counted } from "./counted.js";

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
    findings &&
      badge(
        LEVELS[findings.worst][0],
        `${counted(findings.count, "finding")}, ${findings.count > 1 ? "worst " : ""}${findings.worst}`,
      ),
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
      `${byteSize(row.bytes)} of instructions, ${counted(row.resources, "resource")}, ${counted(row.scripts, "script")}`,
    ],
    ["Shadowed by", row.shadowedBy?.join(" at ")],
    ["Shadows", row.shadows?.join(", ")],
    ["Described like", row.alike?.join(", ")],
    ["Last loaded", row.lastLoad],
    ["Read it", element("code", {}, `kitbag show ${shellWord(row.qualifiedId)}`)],
    ["Audit it", row.findings && element("code", {}, `kitbag audit ${shellWord(row.id)}`)],
  ];
  const terms = facts.flatMap(([name, value]) => (value ? [element("dt", {}, name), element("dd", {}, value)] : []));
  return element("tr", { className: "details" }, element("td", { colSpan: 5 }, element("dl", {}, ...terms)));
}

/** The unit shows only on a phone, where the column has no heading. */
function loadsOf({ loads, shadowedBy, disabled }: SkillRow): Child[] {
  const unit = (text: string): Node => element("span", { className: "unit" }, text);
  if (shadowedBy || disabled) return [];
  if (loads === undefined) return [element("span", { className: "aside" }, unit("loads "), "unknown")];
  const [amount, noun] = counted(loads, "load").split(" ");
  return [amount, unit(` ${noun}`)];
}

/** The skill's row, whose button adds a row of details below it. */
export function drawRow(row: SkillRow): HTMLElement {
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
