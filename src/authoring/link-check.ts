import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { fromMarkdown } from "mdast-util-from-markdown";
import { type Diagnostic, errorDiagnostic, warning } from "../base/diagnostics.js";
import { didYouMean } from "../base/nearest.js";
import { SKILL_FILE } from "../skill/bundle.js";

interface MarkdownNode {
  type: string;
  url?: string;
  value?: string;
  children?: MarkdownNode[];
  position?: { start: { line: number } };
}

const NOT_A_FILE = /^([a-z][a-z0-9+.-]*:|[/#~$])|[{}<>*]/i;
const RESOURCE_PATH = /^(\.\/)?(scripts|references|assets)\/[\w./-]+\.\w+$/;

function nodesOf(root: MarkdownNode): MarkdownNode[] {
  const nodes = [root];
  for (const node of nodes) for (const child of node.children ?? []) nodes.push(child);
  return nodes;
}

/** Links in a skill's body that lead to none of its resources. Examples in code blocks are no links. */
export function brokenLinks(body: string, firstLine: number, resources: string[]): Diagnostic[] {
  const has = (path: string): boolean =>
    path === "." || path === SKILL_FILE || resources.some((resource) => `${resource}/`.startsWith(`${path}/`));

  const diagnostics = nodesOf(fromMarkdown(body)).flatMap((node) => {
    const isMention = node.type === "inlineCode" && RESOURCE_PATH.test(node.value ?? "");
    const target = (isMention ? node.value : node.url) ?? "";
    // A bare word, as in [text](url), is a placeholder.
    if (NOT_A_FILE.test(target) || !/\w\.\w|\//.test(target)) return [];
    const path = posix.normalize(unescapeUrl(target.replace(/[?#].*/, ""))).replace(/\/$/, "");
    if (has(path)) return [];

    const line = firstLine + (node.position?.start.line ?? 1) - 1;
    if (path.startsWith("..")) {
      const hint = "Skills are delivered one by one, so copy the file in.";
      return [warning("LINK_LEAVES_BUNDLE", `The link to ${target} leads out of the skill's folder`, { line, hint })];
    }
    const details = { line, hint: didYouMean(path, resources) ?? "Add the file, or take the reference out." };
    // A path in backticks may be one in the user's project.
    return isMention
      ? [warning("RESOURCE_MISSING", `${target} is mentioned, but is not in the bundle`, details)]
      : [errorDiagnostic("RESOURCE_MISSING", `The link to ${target} leads to no file of the bundle`, details)];
  });
  return diagnostics.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
}
