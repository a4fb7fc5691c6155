import { compareText } from "../base/text.js";
import type { Phase } from "../skill/manifest.js";
import { giveWay, isChosenRival } from "./built-in-rivals.js";
import { examine, type Hit } from "./candidates.js";
import { findClaims } from "./claims.js";
import { createJudge } from "./evidence.js";
import { PLACES } from "./posting.js";
import { parseQuery } from "./query.js";
import { keyOf, leaders, type Part, search } from "./search.js";

export interface RankOptions {
  limit: number;
  phase?: Phase;
  /** Such a skill is not matched by its other ids, which may be a trusted one's. */
  isUntrusted?: (id: string) => boolean;
}

export interface Ranked {
  /** Its place among the parts. */
  part: number;
  document: number;
  id: string;
  score: number;
  reasons: string[];
  /** Whether it is worth naming to a model that did not ask. */
  confident: boolean;
}

const CANDIDATES = 30;
const PHASE_FACTOR = 1.25;
/** A skill that trails the best by more is no hint, however well it fits. */
const LEAST_SHARE_FOR_HINT = 0.7;
const WORDS_PER_REASON = 6;

function wordReasons(hits: Hit[]): string[] {
  const words = hits.filter(({ term }) => term.kind === "word");
  // A pair that was found though its words were not is one word to the skill.
  const isCompound = ({ term }: Hit): boolean => !words.some((word) => term.typed.split(" ").includes(word.term.typed));
  const strongest = [...words, ...hits.filter(isCompound)].sort(
    (a, b) => b.weight * b.term.worth - a.weight * a.term.worth,
  );
  return (["name", "description", "keywords", "examples", "body"] as const).flatMap((name) => {
    const typed = strongest
      .filter(({ place }) => Math.min(place, PLACES.name) === PLACES[name])
      .map(({ term }) => term.typed);
    return typed.length > 0 ? `${name}: ${typed.slice(0, WORDS_PER_REASON).join(", ")}` : [];
  });
}

/**
 * Best first, and ties by id; nothing, if no skill has to do with the task. The result depends only on the live
 * documents, however they are split into parts.
 */
export function rank(parts: Part[], task: string, { limit, phase, isUntrusted }: RankOptions): Ranked[] {
  const query = parseQuery(task);
  const found = search(parts, query.terms);
  const claims = findClaims(query, found, isUntrusted);
  const addresses = [...leaders(found.sheets, Math.max(limit, CANDIDATES)), ...claims.addresses];
  const candidates = examine([...new Map(addresses.map((at) => [keyOf(at), at])).values()], found.terms);
  const judge = createJudge(query, found);
  const judged = candidates.map((candidate) => ({ candidate, claim: claims.of(candidate), ...judge(candidate) }));
  if (!judged.some(({ claim, convincing }) => claim || convincing)) return [];

  if (judged.some(isChosenRival)) for (const one of judged) if (one.candidate.sheet.builtIn) giveWay(one);

  // Words alone score below 1, even in the right phase, and so below any claim.
  const ceiling = 1 + PHASE_FACTOR * candidates.reduce((most, { score }) => Math.max(most, score), 0);
  const scored = judged
    .filter(({ claim, related }) => claim || related)
    .map(({ candidate: { sheet, document, score, hits }, claim, confident }) => {
      const inPhase = phase !== undefined && sheet.segment.card(document).phases.includes(phase);
      const total = (claim?.points ?? 0) + (score * (inPhase ? PHASE_FACTOR : 1)) / ceiling;
      const reasons = [claim?.reason ?? [], inPhase ? `phase: ${phase}` : []].flat();
      return { sheet, document, hits, reasons, score: Number(total.toPrecision(9)), claim, confident };
    })
    .sort((a, b) => b.score - a.score);

  const last = scored[limit - 1]?.score ?? 0;
  const bestByWords = scored.reduce((most, { score }) => Math.max(most, score % 1), 0);
  return scored
    .filter(({ score }) => score >= last)
    .map(({ sheet, document, hits, reasons, score, claim, confident }) => ({
      part: sheet.part,
      document,
      id: sheet.segment.card(document).id,
      score,
      reasons: [...reasons, ...wordReasons(hits)],
      confident: claim?.confident || (confident && score >= LEAST_SHARE_FOR_HINT * bestByWords),
    }))
    .sort((a, b) => b.score - a.score || compareText(a.id, b.id))
    .slice(0, limit);
}
