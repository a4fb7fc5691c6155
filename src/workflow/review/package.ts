import { oneLine, printableLine } from "../../base/text.js";
import type { Workspace } from "../../config/workspace.js";
import { snapshotTree } from "../../evidence/changes.js";
import type { Change } from "../../evidence/types.js";
import { checkEvidence } from "../../verify/evidence.js";
import { examineDocument, inRepository, readDocument } from "../documents.js";
import { DOCUMENTS, type Workflow } from "../stored.js";
import type { DocumentName } from "../templates.js";
import { fitInto, type Piece } from "./budget.js";
import { cutWarning, listOfCuts } from "./cuts.js";
import { diffToReview } from "./diff.js";
import { placeOf } from "./findings.js";
import { reviewPrompt } from "./prompt.js";
import { availableRound, type Subject } from "./subject.js";
import type { ReviewCut, ReviewFinding, ReviewPackage } from "./types.js";

const KiB = 1024;
/** In bytes. */
export const ROOM = {
  task: 8 * KiB,
  documents: 12 * KiB,
  checks: 6 * KiB,
  findings: 24 * KiB,
  files: 8 * KiB,
  diff: 96 * KiB,
};

function taskPieces({ kind, task, classification }: Workflow): Piece[] {
  const { complexity, risk, frontend, reasons } = classification;
  const measures = `Kind: ${kind.id}. Complexity: ${complexity}.${frontend ? " Frontend work." : ""}`;
  return [{ text: task }, { name: "classification", text: `${measures} Risk: ${risk} (${reasons.risk.join("; ")}).` }];
}

function documentPiece(workspace: Workspace, id: string, name: DocumentName, note = ""): Piece[] {
  const [path, text] = [inRepository(id, name), readDocument(workspace, id, name)?.replaceAll("\r\n", "\n").trim()];
  return text ? [{ name: path, text: `${path}${note}:\n${text}\n` }] : [];
}

/** One that was edited after its approval is no longer what was agreed. */
function documentPieces(workspace: Workspace, { id, approved, classification }: Workflow): Piece[] {
  const agreed = DOCUMENTS.filter((name) => approved[name]).flatMap((name) => {
    const { path, hash } = examineDocument(workspace, id, name);
    if (hash !== approved[name])
      return { name: path, text: `${path} is left out: it is no longer as it was approved.` };
    return documentPiece(workspace, id, name);
  });
  if (!classification.frontend) return agreed;
  return [...agreed, ...documentPiece(workspace, id, "design", " (the author's own, which needs no approval)")];
}

async function checkPieces(workspace: Workspace, fingerprint: string): Promise<Piece[]> {
  const { reason, report } = await checkEvidence(workspace, { need: "changed", fingerprint });
  const results = report?.fingerprint === fingerprint ? report.checks : [];
  const pieces = results.map(({ id, command, status, output }) => ({
    name: id,
    text: `${id} (${oneLine(command)}): ${status}${output ? `\n${output}` : ""}`,
  }));
  return [{ text: `${reason}.` }, ...pieces];
}

function findingPiece(finding: ReviewFinding): Piece {
  const { id, severity, summary, restated, disposition, reason } = finding;
  const head = [id, severity, disposition, placeOf(finding)].filter(Boolean).join(", ");
  const text = [
    oneLine(`${head}: ${summary}`),
    ...(restated ? [`  Reported again as: ${oneLine(restated)}`] : []),
    ...(reason ? [`  The author's reason: ${oneLine(reason)}`] : []),
  ].join("\n");
  return { name: id, kind: disposition === "open" ? undefined : "disposed", text };
}

function fileLine({ path, status, from, added, removed, binary }: Change): string {
  return printableLine(
    `${status} ${from ? `${from} -> ` : ""}${path} (${binary ? "binary" : `+${added} -${removed}`})`,
  );
}

/** Keeps a snapshot of the tree, for the next round to be compared with. */
export async function buildPackage(workspace: Workspace, measured: Subject): Promise<ReviewPackage> {
  const subject = { ...measured, fingerprint: await snapshotTree(workspace) };
  const { workflow, fingerprint } = subject;
  const { number: round, requiredRuns } = availableRound(workflow.review, subject);
  const { sinceRound, changes, pieces } = await diffToReview(workspace, subject);
  const parts: [ReviewCut["part"], string, Piece[]][] = [
    ["task", "Task", taskPieces(workflow)],
    ["documents", "Documents", documentPieces(workspace, workflow)],
    ["checks", "Checks", await checkPieces(workspace, fingerprint)],
    ["findings", "Earlier findings", workflow.review.findings.map(findingPiece)],
    ["files", "Files", [{ text: changes.map(fileLine).join("\n") }]],
    ["diff", sinceRound ? `Diff since round ${sinceRound}` : "Diff", pieces],
  ];
  const fitted = parts.map(([part, title, all]) => ({ title, ...fitInto(part, all, ROOM[part]) }));
  const cut = fitted.flatMap((part) => part.cut);
  const sections = [...fitted, { title: "Cut from this package", text: listOfCuts(cut) }];
  const data = sections.flatMap(({ title, text }) => (text ? `## ${title}\n${text}` : [])).join("\n\n");
  return {
    workflow: workflow.id,
    round,
    requiredRuns,
    fingerprint,
    base: workflow.base,
    sinceRound,
    files: changes.map(({ path }) => path),
    cut,
    prompt: reviewPrompt(data, { sinceRound, hasFindings: workflow.review.findings.length > 0 }),
    diagnostics: cutWarning(cut),
  };
}
