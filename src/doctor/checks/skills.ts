import { asWarning, type Diagnostic } from "../../base/diagnostics.js";
import { shellWord } from "../../base/text.js";
import type { RefusedSkill, Scan } from "../../library/scan.js";
import { adopt, type Check, type Fault } from "../check.js";
import { lacksLibrary } from "../survey.js";
import { saidAbout } from "../topics.js";

/** A package's files are not the user's to edit. */
function withFix({ source }: Scan, diagnostic: Diagnostic): Fault {
  if (!source.package || diagnostic.code === "PACKAGE_SKILL_MISSING") return adopt(diagnostic);
  const { name, global } = source.package;
  const update = `kitbag update ${shellWord(name)}${global ? " --global" : ""}`;
  return {
    ...diagnostic,
    hint: `Run \`${update}\` once its authors have mended it, or add the package again with --skill for only those that you want.`,
  };
}

function unread(scan: Scan, { id, path, diagnostics }: RefusedSkill): Fault[] {
  const reason = diagnostics.find(({ severity }) => severity === "error") ?? diagnostics[0];
  if (!reason) return [];
  const message = `The skill ${id} cannot be read. ${reason.message}`;
  // One of the user's many own skills must not fail every project.
  const graded = scan.source.layer === "repository" ? reason : asWarning(reason);
  return [withFix(scan, { ...graded, message, path: reason.path ?? path })];
}

export const skills: Check = {
  id: "skills",
  title: "Skills",
  run: ({ library, deliveries }) => [
    ...(library?.scans ?? []).flatMap((scan) => [
      ...scan.refused.flatMap((skill) => unread(scan, skill)),
      ...scan.diagnostics.filter(({ severity }) => severity !== "info").map((found) => withFix(scan, asWarning(found))),
    ]),
    ...saidAbout("skills", deliveries).map((diagnostic) => adopt(diagnostic)),
  ],
  isPartial: lacksLibrary,
};
