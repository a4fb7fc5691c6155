/**
 * What a seat that gets no index is told instead. It names no skill, so it never changes. Its placeholders are in
 * braces, since Gemini CLI turns angle brackets in a hook's text into entities.
 */
export const SKILL_POINTER =
  'Skills are available on demand: run `kitbag match "{task}"` in a shell to find one, then `kitbag load {id}` and follow what it prints.';
