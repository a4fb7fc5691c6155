/** The line of the file on which a key stands: below `parent` if one is given, else at the top level if it is there. */
export type LineOf = (key: string, parent?: string) => number | undefined;

const KEY = /^(\s*)(?:- )?["']?([^\s"':=#]+)["']?\s*[:=]/;

function findKeys(lines: string[], firstLine: number): Map<string, number> {
  const found = new Map<string, number>();
  let section = "";
  lines.forEach((text, index) => {
    const [, indent, key] = KEY.exec(text) ?? [];
    if (key === undefined) return;
    if (!indent) section = key;
    for (const place of indent ? [`${section} ${key}`, ` ${key}`] : [key]) {
      if (!found.has(place)) found.set(place, firstLine + index);
    }
  });
  return found;
}

/** Finds the keys of YAML or TOML by their look, which serves for messages and works on damaged text too. */
export function keyLines(lines: string[], firstLine: number): LineOf {
  let found: Map<string, number> | undefined;
  return (key, parent) => {
    found ??= findKeys(lines, firstLine);
    return found.get(parent ? `${parent} ${key}` : key) ?? found.get(` ${key}`);
  };
}
