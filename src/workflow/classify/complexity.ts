import { count } from "../../base/text.js";
import { type ChangedFile, sizeOf } from "./files.js";
import { atLeast, COMPLEXITIES, type Complexity, type InferredKind, type Judged } from "./levels.js";
import { anyOf, type Finder, proseCue, says, wordsOf } from "./words.js";

/** The first that the task holds. */
const CUES: [Complexity, Finder][] = [
  [
    "architectural",
    anyOf(`re ?architect\\w*, architecture, monolith, microservice, multi (tenan\\w+|region), event sourcing, shard(ing)?,
      from scratch, rewrite the (whole|entire), migrate the database from`),
  ],
  [
    "substantial",
    anyOf(`rewrite, redesign, overhaul, ^(migrate|port), migrate (\\w+ ){1,5}(from|to), end to end(?! test), integration with,
      ^integrate, (across|throughout) (the|all|every), (whole|entire) (app|codebase|project|repo\\w*), everywhere,
      (new|an?) (\\w+ ){0,2}(system|subsystem|service|pipeline|engine|framework|dashboard), real ?time, offline,
      (add|implement|build|support|introduce) (\\w+ ){0,2}(sso|saml|oauth2?|two factor|2fa|rbac|role based|i18n|billing)`),
  ],
  [
    "bounded",
    anyOf("intermittent\\w*, flaky, sometimes, occasionally, randomly, race, deadlock, leak(ing)?, corrupt\\w*"),
  ],
  [
    "trivial",
    anyOf(`one line(r)?, trivial, tiny, ^bump, ^rename, tooltip, placeholder, label, colou?r, padding, margin, copyright,
      (log|error) message, unused (import|variable), default (value|timeout|limit|port)`),
  ],
];

/** A change with more files or more lines than these is at least that complex. */
const SIZES: [Complexity, files: number, lines: number][] = [
  ["architectural", 15, 800],
  ["substantial", 5, 250],
  ["bounded", 2, 30],
];

export function complexityByWording(task: string, kind: InferredKind): Judged<Complexity> {
  if (kind === "review") return { value: "trivial", reasons: ["a review is as large as its change"] };
  const prose = proseCue(task);
  if (prose) return { value: "trivial", reasons: [says(prose)] };
  const words = wordsOf(task);
  for (const [value, find] of CUES) {
    // A fault in a large system, or a question about one, is not itself large.
    if (atLeast(COMPLEXITIES, value, "substantial") && (kind === "bugfix" || kind === "spike")) continue;
    const phrase = find(words);
    if (phrase) return { value, reasons: [says(phrase)] };
  }
  return { value: kind === "bugfix" ? "trivial" : "bounded", reasons: [`usual for a ${kind}`] };
}

export function complexityBySize(changes: readonly ChangedFile[]): Judged<Complexity> {
  const { files, lines } = sizeOf(changes);
  const value = SIZES.find(([, mostFiles, mostLines]) => files > mostFiles || lines > mostLines)?.[0] ?? "trivial";
  return { value, reasons: files > 0 ? [`${count(lines, "line")} changed in ${count(files, "file")}`] : [] };
}
