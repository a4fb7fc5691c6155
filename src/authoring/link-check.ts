import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { fromMarkdown } from "mdast-util-from-markdown";
import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { DEEP_NESTING, type MarkdownNode } from "../base/markdown.js";
import { didYouMean } from "../base/nearest.js";
import { SKILL_FILE } from "../skill/bundle.js";
import type { MarkdownDocument } from "../skill/front-matter.js";

const NOT_A_FILE = /^([a-z][a-z0-9+.-]*:|[/#~$])|[{}<>*]/i;
const RESOURCE_PATH = /^(\.\/)?(scripts|references|assets)\/[\w./-]+\.\w+$/;
// The Markdown parser takes time in the square of the length for long lists, runs of brackets and deep nesting.
const MOST_CHECKED_CHARACTERS = 64 * 1024;
const MOST_MARKS_IN_BLOCK = 1000;

/** The whole lines at the start of the body that can be parsed in good time. */
function checkablePart(body: string): string {
  const isLong = body.length > MOST_CHECKED_CHARACTERS;
  const start = isLong ? body.slice(0, body.lastIndexOf("\n", MOST_CHECKED_CHARACTERS) + 1) : body;
  const shallow = start.slice(0, DEEP_NESTING.exec(start)?.index);
  const blocks = shallow.split(/(?<=\n\n)/);
  const crowded = blocks.findIndex((block) => block.split(/[[*_]/).length > MOST_MARKS_IN_BLOCK);
  return crowded === -1 ? shallow : blocks.slice(0, crowded).join("");
}

function nodesOf(root: MarkdownNode): MarkdownNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children ?? []) nodes.push(child);
  return nodes;
}

/** Every path that a link may name: the resources, and the folders that hold them. */
function pathsInBundle(resources: string[]): Set<string> {
  const paths = new Set([".", SKILL_FILE]);
  for (const resource of resources) {
    for (let path = resource; !paths.has(path); path = posix.dirname(path)) paths.add(path);
  }
  return paths;
}

/**
 * Links in the body of a skill in `folder` that lead to none of its resources. Examples in code blocks are no links.
 */
export function brokenLinks(document: MarkdownDocument, folder: string, resources: string[]): Diagnostic[] {
  const { body, bodyLine: firstLine } = document;
  const present = pathsInBundle(resources);
  const checked = checkablePart(body);

  const diagnostics = nodesOf(fromMarkdown(checked)).flatMap((node) => {
    const isMention = node.type === "inlineCode" && RESOURCE_PATH.test(node.value ?? "");
    const target = (isMention ? node.value : node.url) ?? "";
    // A bare word, as in [text](url), is a placeholder.
    if (NOT_A_FILE.test(target) || !/\w\.\w|\//.test(target)) return [];
    const path = posix.normalize(unescapeUrl(target.replace(/[?#].*/, ""))).replace(/\/$/, "");
    if (present.has(path)) return [];

    const line = firstLine + (node.position?.start.line ?? 1) - 1;
    // What lies beside the skill without being part of it: a nested skill, or a single file's neighbour.
    if (path.split("/")[0] === ".." || existsSync(join(folder, path))) {
      const hint = "Skills are delivered one by one, so copy the file in.";
      return [
        warning("LINK_LEAVES_BUNDLE", `The link to ${target} leads to something that is not part of the skill`, {
          line,
          hint,
        }),
      ];
    }
    const details = { line, hint: didYouMean(path, resources) ?? "Add the file, or take the reference out." };
    // A path in backticks may be one in the user's project.
    return isMention
      ? [warning("RESOURCE_MISSING", `${target} is mentioned, but is not in the bundle`, details)]
      : [errorDiagnostic("RESOURCE_MISSING", `The link to ${target} leads to no file of the bundle`, details)];
  });
  if (checked !== body) {
    const message = "Links were not checked from here on: the body is too long, or nests too deeply";
    const line = firstLine + checked.split("\n").length - 1;
    diagnostics.push(warning("LINKS_UNCHECKED", message, { line, hint: "Move the detail into references/." }));
  }
  return diagnostics.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}
