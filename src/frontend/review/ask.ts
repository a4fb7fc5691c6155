import type { Diagnostic } from "../../base/diagnostics.js";
import type { Workspace } from "../../config/workspace.js";
import type { Agent, AgentReply } from "../../launch/agent.js";
import { recordEvent } from "../../stats/log.js";
import { frontendProfile } from "../profile/profile.js";
import { profileText } from "../profile/text.js";
import { buildPackage, type Material } from "./package.js";
import { type Judgement, readJudgement } from "./reply.js";
import type { VisualReviewOptions } from "./types.js";

/** The reviewer has no tools and no folder, so the package is all that its verdict rests on. */
export async function askReviewer(
  workspace: Workspace,
  agent: Agent,
  material: Omit<Material, "profile">,
  { timeoutSeconds, signal }: Pick<VisualReviewOptions, "timeoutSeconds" | "signal">,
  diagnostics: Diagnostic[],
): Promise<Judgement> {
  const profile = profileText(await frontendProfile(workspace)).join("\n");
  const { prompt, images } = buildPackage({ ...material, profile });
  const started = Date.now();
  let reply: AgentReply | undefined;
  let judgement: Judgement | undefined;
  try {
    reply = await agent.ask({ prompt, images, access: "none", timeoutSeconds, signal });
    judgement = readJudgement(reply.text);
    return judgement;
  } finally {
    const [passed, durationMs] = [judgement?.verdict === "pass", Math.max(0, Date.now() - started)];
    const event = { type: "frontend", job: "review", passed, durationMs, tokens: reply?.tokens } as const;
    diagnostics.push(...(await recordEvent(workspace, event)));
  }
}
