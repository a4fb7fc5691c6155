/** What a seat that gets no index is told instead. It names no skill, so it never changes. */
export const SKILL_POINTER =
  'Skills are available on demand: run `kitbag match "<task>"` in a shell to find one, then `kitbag load <id>` and follow what it prints.';
