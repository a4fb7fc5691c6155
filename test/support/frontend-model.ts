import type { SourceFile } from "../../src/frontend/model.js";
import { parseFile } from "../../src/frontend/parse/parse-file.js";

export async function modelOf(extension: string, text: string): Promise<SourceFile> {
  const { file, failure } = await parseFile(`view.${extension}`, text);
  const fault = failure ?? file.unread[0];
  if (fault) throw new Error(`line ${fault.line}: ${fault.cause}`);
  return file;
}

/** Writes a branch as `[a0 b1]`, with a letter for each fork in the order that they are met. */
function branchWriter() {
  const forks = [];
  return (branch = []) => {
    for (const { fork } of branch) if (!forks.includes(fork)) forks.push(fork);
    const choices = branch.map(({ fork, arm }) => String.fromCharCode(97 + forks.indexOf(fork)) + arm);
    return choices.length > 0 ? `[${choices.join(" ")}]` : "";
  };
}

/** The tree as indented lines: `?` is unknown, `*` a component, `^` detached and `...` a spread. */
export function outline({ roots }: SourceFile): string[] {
  const when = branchWriter();
  function linesOf(node, depth) {
    const start = " ".repeat(depth) + when(node.branch.slice(node.parent?.branch.length));
    if (node.kind !== "element") return [start + (node.kind === "text" ? `"${node.text}"` : "?")];
    const parts = [
      `${node.isDetached && depth > 0 ? "^" : ""}${node.tag}${node.isComponent ? "*" : ""}`,
      ...node.attributes.map(({ name, text }) => `${name}=${text ?? "?"}`),
      ...node.classes.map(({ name, branch }) => `.${name}${when(branch)}`),
      ...node.handlers.map(({ event, modifiers, effect }) => `@${[event, ...modifiers].join(".")}:${effect}`),
      ...(node.hasSpread ? ["..."] : []),
    ];
    return [start + parts.join(" "), ...node.children.flatMap((child) => linesOf(child, depth + 1))];
  }
  return roots.flatMap((root) => linesOf(root, 0));
}

/** Each declaration as `line where property: value`. */
export function declarationsOf({ styles }: SourceFile): string[] {
  const when = branchWriter();
  return styles.flatMap(({ element, selectors, conditions, branch, declarations }) => {
    const where = [...conditions.map(({ text }) => `@${text}`), element ? `<${element.tag}>` : selectors.join(", ")];
    return declarations.map(
      ({ line, property, value }) => `${line} ${where.join(" ")}${when(branch)} ${property}: ${value}`,
    );
  });
}
