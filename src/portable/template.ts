export interface Variable {
  name: string;
  /** Applies only while the variable is unset: an empty value counts as set, unlike in a shell. */
  fallback?: string;
}

/** Text with variables in it. A string piece is literal, whatever it holds, and must reach the program unchanged. */
export type Template = (string | Variable)[];

const VARIABLE = /\$\{([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** Reads `${NAME}` and `${NAME:-fallback}`. There is no escape and no nesting. */
export function parseTemplate(text: string): Template {
  const pieces: Template = [];
  let end = 0;
  // Past the last brace, each opening would be searched to the end in vain.
  const closed = text.slice(0, text.lastIndexOf("}") + 1);
  for (const { 0: whole, 1: name = "", 2: fallback, index } of closed.matchAll(VARIABLE)) {
    pieces.push(text.slice(end, index), fallback === undefined ? { name } : { name, fallback });
    end = index + whole.length;
  }
  return [...pieces, text.slice(end)].filter((piece) => piece !== "");
}

export function variablesOf(template: Template): Variable[] {
  return template.filter((piece) => typeof piece !== "string");
}

/** Makes literal text of each variable that has a value, and leaves the others. */
export function fillTemplate(template: Template, values: Readonly<Record<string, string | undefined>>): Template {
  return template.map((piece) =>
    typeof piece !== "string" && Object.hasOwn(values, piece.name) ? (values[piece.name] ?? piece) : piece,
  );
}

/** The text, with each variable as `spell` writes it. */
export function renderTemplate(template: Template, spell: (variable: Variable) => string): string {
  return template.map((piece) => (typeof piece === "string" ? piece : spell(piece))).join("");
}
