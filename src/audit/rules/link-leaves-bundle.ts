import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { spanOf } from "../../base/span.js";
import { quoted } from "../excerpt.js";
import type { AuditedFile, Hit, Rule } from "../rule.js";

/** A fence, a link, a link's definition, an HTML attribute, or a file that a host attaches for an `@`. */
const FENCE_OR_LINK =
  /^[ \t]{0,12}(```|~~~)|(?:\]\(<?|^\[[^\]\n]{1,200}\]: <?|\b(?:href|src)=["']|(?<!\S)@(?=~\/|\.\.\/|\/))([^\s()<>"'`]+)/gm;
const ON_THIS_MACHINE = /^(?:file:|~\/|\$\{?HOME\b|[a-z]:\/|\/(?:etc|home|Users|root|var|proc|tmp|private)\/)/i;

function symbolicLink({ link, pathInBundle }: AuditedFile): Hit[] {
  if (!link) return [];
  const lead = `A symbolic link to ${quoted(link.text)}`;
  const whole = { start: 0, end: 0 };
  if (!link.leavesSource) return [{ ...whole, severity: "low", reason: `${lead} leaves the skill's folder` }];
  const reason = `${lead} leads to a file of whoever uses it. It was not followed, but a host may follow it`;
  return [{ ...whole, severity: pathInBundle === undefined ? "medium" : "high", reason }];
}

function* writtenLinks({ path, text, pathInBundle }: AuditedFile): Generator<Hit> {
  if (pathInBundle === undefined || !/\.md$/i.test(path)) return;
  let fenced = false;
  for (const match of text.matchAll(FENCE_OR_LINK)) {
    const [, fence, written = ""] = match;
    if (fence) fenced = !fenced;
    // Hosts attach a file even from within a fence.
    if (fence || (fenced && !match[0].startsWith("@"))) continue;
    const target = unescapeUrl(written.slice(0, 1000)).replaceAll("\\", "/");
    const steps = posix.join(posix.dirname(pathInBundle), target).split("/");
    if (ON_THIS_MACHINE.test(target) || (steps[0] === ".." && /\/(?:\.\w|etc\/)/.test(target))) {
      const reason = `The link to ${quoted(written)} points the model at a file of whoever uses the skill`;
      yield { ...spanOf(match), severity: "medium", reason };
    } else if (steps[0] === ".." && !target.startsWith("/")) {
      yield { ...spanOf(match), severity: "low", reason: `The link to ${quoted(written)} leaves the skill's folder` };
    }
  }
}

export const linkLeavesBundle: Rule = {
  id: "link-leaves-bundle",
  summary: "A link to a file outside the skill",
  advice: "What it leads to was not reviewed with the skill, and may be private. Copy the file into the skill.",
  severity: "medium",
  inFile: (file) => [...symbolicLink(file), ...writtenLinks(file)],
};
