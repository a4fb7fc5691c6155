import { join } from "node:path";
import { asWarning, type Diagnostic } from "../../base/diagnostics.js";
import { toDiagnostic } from "../../base/errors.js";
import { MOST_BYTES, readTextIfExists, refuseLinkOutside } from "../../base/files.js";
import type { Workspace } from "../../config/workspace.js";
import type { Agent, AgentReply } from "../../launch/agent.js";
import { recordEvent } from "../../stats/log.js";
import { frontendProfile } from "../profile/profile.js";
import { profileText } from "../profile/text.js";
import { buildPackage, type Material } from "./package.js";
import { type Judgement, readJudgement } from "./reply.js";
import type { VisualReviewOptions } from "./types.js";

function brandGuideAt({ project }: Workspace, guide: string, diagnostics: Diagnostic[]): string | undefined {
  const path = join(project.repositoryRoot, guide);
  try {
    return readTextIfExists(refuseLinkOutside(project.repositoryRoot, path), MOST_BYTES.handWritten);
  } catch (error) {
    const { message, ...fault } = asWarning(toDiagnostic(error, path));
    diagnostics.push({ ...fault, message: `The reviewer goes without the brand guide (${message})` });
    return undefined;
  }
}

/** The reviewer has no tools and no folder, so the package is all that its verdict rests on. */
export async function askReviewer(
  workspace: Workspace,
  agent: Agent,
  { report, brief }: Pick<Material, "report" | "brief">,
  { timeoutSeconds, signal }: Pick<VisualReviewOptions, "timeoutSeconds" | "signal">,
  diagnostics: Diagnostic[],
): Promise<Judgement> {
  const profile = await frontendProfile(workspace);
  const brandGuide = profile.brand && brandGuideAt(workspace, profile.brand, diagnostics);
  const { prompt, images, code } = buildPackage({
    report,
    brief,
    brandGuide,
    profile: profileText(profile).join("\n"),
  });
  const started = Date.now();
  let reply: AgentReply | undefined;
  let judgement: Judgement | undefined;
  try {
    reply = await agent.ask({ prompt, images, access: "none", timeoutSeconds, signal });
    judgement = readJudgement(reply.text, code);
    return judgement;
  } finally {
    const [passed, durationMs] = [judgement?.verdict === "pass", Math.max(0, Date.now() - started)];
    const event = { type: "frontend", job: "review", passed, durationMs, tokens: reply?.tokens } as const;
    diagnostics.push(...(await recordEvent(workspace, event)));
  }
}
