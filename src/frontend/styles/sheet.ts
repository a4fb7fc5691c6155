import { type AtRule, type ChildNode, type Container, CssSyntaxError, type Declaration, parse } from "postcss";
import less from "postcss-less";
import { parse as parseScss } from "postcss-scss";
import { count, oneLine, shorten } from "../../base/text.js";
import type { Condition, ParseFailure, StyleBlock, StyleLanguage } from "../model.js";
import { declaration, UNSEEN } from "./declaration.js";
import { resolveNesting } from "./nesting.js";
import { classBlocks } from "./tailwind/classes.js";

type ParsedStyles = { blocks: StyleBlock[]; failure?: never } | { blocks?: never; failure: ParseFailure };

const PARSERS: Record<StyleLanguage, (text: string, options: { map: false }) => Container> = {
  // Old pages and mail wrap a sheet in an HTML comment, whose marks CSS ignores.
  css: (text, options) => parse(text.replace(/^(\s*)<!--|-->(?=\s*$)/g, "$1"), options),
  scss: parseScss,
  less: (text, options) => less.parse(withoutLineComments(text), options) as Container,
};

const LANGUAGES: Record<string, StyleLanguage> = {
  css: "css",
  postcss: "scss",
  pcss: "scss",
  scss: "scss",
  less: "less",
};

const MAX_DEPTH = 100;
/** Rules read each declaration once for each of its selectors. */
const MAX_STYLES = 250_000;

/**
 * Reads a style sheet whose first line is `firstLine` of its file. `language` is an extension or a `lang` attribute.
 * Declarations outside any rule, as in a mixin or a styled component, get the selector `&`.
 */
export function parseStyles(text: string, language: string, firstLine = 1): ParsedStyles {
  const known = Object.hasOwn(LANGUAGES, language) ? LANGUAGES[language] : undefined;
  if (!known) {
    return { failure: { line: firstLine, cause: `styles in ${language} are not read, only CSS, SCSS and Less` } };
  }
  try {
    const root = parseSheet(text, known);
    const sheet: Sheet = { blocks: [], linesBefore: firstLine - 1, styles: 0 };
    readContainer(root, { selectors: ["&"], conditions: [], depth: 0 }, sheet);
    return { blocks: sheet.blocks.filter(({ declarations }) => declarations.length > 0) };
  } catch (error) {
    if (!(error instanceof CssSyntaxError)) throw error;
    const cause = shorten(oneLine(error.reason), 100).replace(/^./, (first) => first.toLowerCase());
    return { failure: { line: firstLine - 1 + (error.line ?? 1), cause } };
  }
}

/** postcss-less loses its place at a quote or a bracket inside one. Strings and addresses match first, to be kept. */
function withoutLineComments(text: string): string {
  return text.replace(
    /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|url\([^)\n]*|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*/g,
    (found) => (found.startsWith("//") ? "" : found),
  );
}

function parseSheet(text: string, language: StyleLanguage): Container {
  try {
    // Without `map: false`, postcss decodes or opens the source map that a comment names.
    return PARSERS[language](text, { map: false });
  } catch (error) {
    // The SCSS and Less parsers trip over some broken input, such as `:){}`, before they can say where it is.
    throw error instanceof CssSyntaxError ? error : new CssSyntaxError("A syntax error somewhere in these styles");
  }
}

interface Sheet {
  blocks: StyleBlock[];
  linesBefore: number;
  styles: number;
}

interface Scope extends Pick<StyleBlock, "selectors" | "conditions"> {
  depth: number;
}

const lineOf = (node: ChildNode | Container, sheet: Sheet): number =>
  sheet.linesBefore + (node.source?.start?.line ?? 1);

function readContainer(container: Container, scope: Scope, sheet: Sheet): void {
  if (scope.depth > MAX_DEPTH) throw container.error(`Rules are nested more than ${MAX_DEPTH} deep`);
  const { selectors, conditions } = scope;
  sheet.styles += selectors.length * (container.nodes?.length || 1);
  if (sheet.styles > MAX_STYLES)
    throw container.error(`The selectors and declarations combine into more than ${count(MAX_STYLES, "style")}`);
  const block: StyleBlock = { selectors, conditions, declarations: [], line: lineOf(container, sheet) };
  const depth = scope.depth + 1;
  sheet.blocks.push(block);
  for (const node of container.nodes ?? []) {
    if (node.type === "decl") readDeclaration(node, "", block, sheet);
    if (node.type === "rule") {
      const group = /^([a-z-]+):$/.exec(node.selector);
      if (group) readProperties(node, `${group[1]}-`, block, sheet);
      else
        readContainer(node, { selectors: resolveNesting(selectors, node.selectors, node), conditions, depth }, sheet);
    }
    if (node.type === "atrule") {
      readStatement(node, block, sheet);
      if (node.nodes) readContainer(node, { ...scope, ...scopeInside(node, scope), depth }, sheet);
    }
  }
}

function readDeclaration(node: Declaration, prefix: string, block: StyleBlock, sheet: Sheet): void {
  const important = node.important ? (node.raws.important ?? " !important") : "";
  const evidence = node.prop + (node.raws.between ?? ": ") + node.value + important;
  const isUnseen = node.prop === "composes" || "extend" in node;
  const property = isUnseen ? UNSEEN : prefix + node.prop;
  block.declarations.push(declaration(property, node.value, { line: lineOf(node, sheet), evidence }));
  if ("nodes" in node) readProperties(node as unknown as Container, `${property}-`, block, sheet);
}

/** SCSS's nested properties: `margin: { left: 0 }`. */
function readProperties(group: Container, prefix: string, block: StyleBlock, sheet: Sheet): void {
  for (const node of group.nodes ?? []) {
    if (node.type === "decl") readDeclaration(node, prefix, block, sheet);
  }
}

/** What an at-rule adds to the block that it stands in. */
function readStatement(node: AtRule, block: StyleBlock, sheet: Sheet): void {
  const line = lineOf(node, sheet);
  const unseen = declaration(UNSEEN, node.params, { line, evidence: `@${node.name} ${node.params}` });
  if (!node.nodes && (node.name === "include" || node.name === "extend" || "mixin" in node)) {
    block.declarations.push(unseen);
  }
  if ("variable" in node && !node.nodes) {
    block.declarations.push(
      declaration(`@${node.name}`, node.params, { line, evidence: `@${node.name}: ${node.params}` }),
    );
  }
  if (node.name !== "apply") return;
  const names = `${node.raws.afterName ?? ""}${node.params}`
    .split("\n")
    .flatMap((row, index) => (row.match(/\S+/g) ?? []).map((name) => ({ name, line: line + index, branch: [] })));
  for (const { conditions, declarations } of classBlocks(names)) {
    if (conditions.length === 0) block.declarations.push(...declarations);
    else sheet.blocks.push({ ...block, conditions: [...block.conditions, ...conditions], declarations, line });
  }
}

function scopeInside(node: AtRule, scope: Scope): Partial<Scope> {
  const name = node.name.toLowerCase().replace(/^-\w+-/, "");
  const under = (kind: Condition["kind"], text = node.params): Condition[] => [...scope.conditions, { kind, text }];
  switch (name) {
    case "layer":
      return {};
    case "media":
    case "supports":
    case "container":
      return { conditions: under(name) };
    case "keyframes":
      return { selectors: ["&"], conditions: under(name) };
    case "font-face":
      return { selectors: [], conditions: under(name) };
    case "variant":
    case "screen":
      return { conditions: under("variant") };
    case "theme":
      return { selectors: [":root"] };
    case "utility":
      return { selectors: [`.${node.params}`] };
    case "at-root":
      return {
        selectors: node.params.includes("&")
          ? resolveNesting(scope.selectors, [node.params], node)
          : [node.params || "&"],
      };
    default:
      return { conditions: under("other", `@${node.name} ${node.params}`.trim()) };
  }
}
