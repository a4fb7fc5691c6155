import { UsageError } from "../base/errors.js";
import { didYouMean } from "../base/nearest.js";
import type { NewArtifactKind, NewArtifactOptions } from "./new-types.js";
import { SCAFFOLDERS } from "./scaffolds.js";

const NAMES = Object.keys(SCAFFOLDERS) as NewArtifactKind[];
const SYNONYMS = new Map([
  ["mcp-server", "mcp"],
  ["server", "mcp"],
]);

export function isKindName(typed: string): boolean {
  return SYNONYMS.has(typed) || Object.hasOwn(SCAFFOLDERS, typed);
}

export function kindNamed(typed: string): NewArtifactKind {
  const kind = NAMES.find((name) => name === (SYNONYMS.get(typed) ?? typed));
  if (kind) return kind;
  throw new UsageError("KIND_UNKNOWN", `"${typed}" is no kind that kitbag can start`, {
    hint: didYouMean(typed, NAMES) ?? `Use ${NAMES.join(", ")}. Put hyphens between an id's words.`,
  });
}

/** An option that does nothing for this kind would be dropped in silence. */
export function refuseStrayOptions(kind: NewArtifactKind, options: NewArtifactOptions): void {
  const { takes } = SCAFFOLDERS[kindNamed(kind)];
  const stray = NAMES.flatMap((name) => SCAFFOLDERS[name].takes).find(
    (option) => options[option] !== undefined && !takes.includes(option),
  );
  if (stray) {
    const flag = stray.replace(/s$/, "").replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    const kinds = NAMES.filter((name) => SCAFFOLDERS[name].takes.includes(stray));
    throw new UsageError("OPTIONS_CONFLICT", `--${flag} does not apply to \`new ${kind}\``, {
      hint: `It is for: ${kinds.join(", ")}.`,
    });
  }
  const other = (["config", "dir"] as const).find((option) => options[option] !== undefined);
  if (options.global && other) {
    throw new UsageError("OPTIONS_CONFLICT", `--global and --${other} name two different places`, {
      hint: "Choose one.",
    });
  }
}
