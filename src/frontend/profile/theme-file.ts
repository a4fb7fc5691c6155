// A theme that is written as code: Tailwind's or UnoCSS's config, or a theme object. It is parsed, and never run.

import type { Node as Code } from "@babel/types";
import { oneLine } from "../../base/text.js";
import { childrenOf } from "../parse/code.js";
import { parseProgram } from "../parse/javascript.js";
import { openSource } from "../parse/source.js";
import type { Definition } from "./tokens.js";
import type { DesignAspect } from "./types.js";

const SECTIONS: [RegExp, DesignAspect][] = [
  [/^(colou?rs|palette)$/, "colors"],
  [/^(fontFamily|fontFamilies|fonts)$/, "fonts"],
  [/^fontSizes?$/, "typeSizes"],
  [/^(spacing|space)$/, "spacing"],
  [/^(borderRadius|radii|radius|shape)$/, "radii"],
  [/^(boxShadow|shadows)$/, "shadows"],
  [/^(animation|transition(s|Duration|TimingFunction)|durations|easings)$/, "motion"],
];

/** These hold styles, whose keys are spelt as sections are. */
const NOT_THEME = /^(keyframes|css|styleOverrides|plugins)$/;
/** Constants can name each other, so that a short file unfolds without end. */
const MOST = { depth: 8, steps: 50_000 };

function keyOf(node: Code): string | undefined {
  if (node.type === "VariableDeclarator") return node.id.type === "Identifier" ? node.id.name : undefined;
  if (node.type !== "ObjectProperty" || node.computed) return undefined;
  const { key } = node;
  return key.type === "Identifier" ? key.name : "value" in key ? String(key.value) : undefined;
}

/** Throws a SyntaxFault. */
export function themeDefinitions(path: string, text: string): Definition[] {
  const source = openSource(text);
  const program = parseProgram(source, { text, start: 0 }, /\.[cm]?ts$/.test(path) ? "ts" : "js");
  const constants = new Map<string | undefined, Code>();
  for (const statement of program.body) {
    const declared = statement.type === "ExportNamedDeclaration" ? statement.declaration : statement;
    if (declared?.type !== "VariableDeclaration") continue;
    for (const one of declared.declarations) if (one.init) constants.set(keyOf(one), one.init);
  }
  const definitions: Definition[] = [];
  let steps = 0;

  function plain(node: Code, depth = 0): Code {
    const isWrapper = node.type === "TSAsExpression" || node.type === "TSSatisfiesExpression";
    const inner = isWrapper ? node.expression : node.type === "Identifier" ? constants.get(node.name) : undefined;
    return inner && depth < MOST.depth ? plain(inner, depth + 1) : node;
  }

  /** What only running it would tell, such as `colors.sky`, stays as it is written. */
  function written(node: Code): string {
    if (node.type === "StringLiteral") return node.value;
    return text.slice(node.start ?? 0, node.end ?? 0).replace(/^`|`$/g, "");
  }

  function readEntry(node: Code, keys: string[], aspect: DesignAspect, depth = 0): void {
    if (depth > MOST.depth || ++steps > MOST.steps) return;
    const value = plain(node);
    if (value.type === "ObjectExpression") {
      for (const property of value.properties) {
        const key = keyOf(property);
        if (property.type === "SpreadElement" && plain(property.argument).type === "ObjectExpression")
          readEntry(property.argument, keys, aspect, depth + 1);
        if (property.type === "ObjectProperty" && key !== undefined)
          readEntry(property.value, key === "DEFAULT" ? keys : [...keys, key], aspect, depth + 1);
      }
      return;
    }
    const items =
      value.type === "ArrayExpression" ? value.elements.flatMap((item) => (item ? plain(item) : [])) : [value];
    // A size may be followed by its line height.
    const kept = aspect === "typeSizes" && keys.length > 1 ? items.slice(0, 1) : items;
    const [section, ...rest] = keys;
    definitions.push({
      name: rest.length > 0 ? `${section}.${rest.join("-")}` : `${section}`,
      value: oneLine(kept.map(written).join(", ")),
      scope: "global",
      aspect,
      path,
      line: source.lineAt(node.start ?? 0),
    });
  }

  const pending: Code[] = [program];
  for (const node of pending) {
    const key = keyOf(node) ?? "";
    const value =
      node.type === "ObjectProperty" ? node.value : node.type === "VariableDeclarator" ? node.init : undefined;
    const aspect = SECTIONS.find(([pattern]) => pattern.test(key))?.[1];
    if (aspect && value) {
      if (/^(Object|Array)Expression|Literal$/.test(plain(value).type)) readEntry(value, [key], aspect);
    } else if (!NOT_THEME.test(key)) for (const child of childrenOf(node)) pending.push(child);
  }
  return definitions;
}
