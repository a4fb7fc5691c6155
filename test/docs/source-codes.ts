// The codes that the source can give. A string that looks like one is one, unless its place says otherwise.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "@babel/parser";
import { traverse } from "@babel/types";
import { CHECKOUT } from "../support/sandbox.js";

const CAPITALS = /^[A-Z][A-Z\d_]*[A-Z\d]$/;

/** Variables of the environment, and other programs' words, where the source does not call them a variable. */
const FOREIGN = /^(XDG|KITBAG|CLIENT)_|^AIR_GIT_PROTOCOL$/;

const namesVariable = ({ node }) => /variable$/i.test((node.key ?? node.id)?.name ?? "");

const propertyNamed = (object, name) => object.properties?.find(({ key }) => key?.name === name);

/** Where nothing but a code stands. A single word counts only there, since most are headings or signals. */
function isCodePlace({ node, key, index }) {
  if (key === "arguments") return index === 0 && /Error$|^(errorDiagnostic|warning|info)$/.test(node.callee.name);
  return key === "value" && node.key?.name === "code";
}

/** A type, a comparison or a list of names mentions a code, and gives none. */
function onlyMentions({ node }) {
  if (node.type === "ArrayExpression") return node.elements.every(({ value = "" }) => /^\w+$/.test(value));
  return ["TSLiteralType", "BinaryExpression", "SwitchCase"].includes(node.type);
}

function codesOf({ value }, [parent, grandparent]) {
  if (!CAPITALS.test(value) || onlyMentions(parent) || namesVariable(parent)) return [];
  if (FOREIGN.test(value) && !isCodePlace(parent)) return [];
  // A stored format's `code` is the start of two.
  if (isCodePlace(parent) && propertyNamed(grandparent.node, "version")) return [`${value}_INVALID`, `${value}_NEWER`];
  return value.includes("_") || isCodePlace(parent) || parent.node.id?.name === value ? [value] : [];
}

/** `computed` has the files that put a code together, which no search for strings can follow. */
export function sourceCodes() {
  const [codes, computed] = [new Set(), new Set()];
  for (const file of readdirSync(join(CHECKOUT, "src"), { recursive: true }).filter((name) => /\.c?ts$/.test(name))) {
    const text = readFileSync(join(CHECKOUT, "src", file), "utf8");
    if (!/["`][A-Z][A-Z\d_]+["`$]|\}_[A-Z]|(code: |Error\(|Diagnostic\(|warning\(|info\()\s*`/.test(text)) continue;
    traverse(parse(text, { sourceType: "module", plugins: ["typescript"] }), (node, ancestors) => {
      if (node.type === "StringLiteral")
        for (const code of codesOf(node, ancestors.slice(-2).reverse())) codes.add(code);
      const isBuilt = node.type === "TemplateLiteral" && node.quasis.every(({ value }) => /^[A-Z_]*$/.test(value.raw));
      if (isBuilt && isCodePlace(ancestors.at(-1))) computed.add(file);
    });
  }
  return { codes: [...codes].sort(), computed: [...computed] };
}
