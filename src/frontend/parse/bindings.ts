import type { Node as Code } from "@babel/types";
import { bare, childrenOf, dottedName, isFunction, keyName } from "./code.js";
import type { Reading } from "./reading.js";

function namesIn(pattern: Code): string[] {
  if (pattern.type === "Identifier") return [pattern.name];
  if (pattern.type === "AssignmentPattern") return namesIn(pattern.left);
  if (pattern.type === "ObjectProperty") return namesIn(pattern.value);
  return childrenOf(pattern).flatMap(namesIn);
}

/** Notes what each name stands for. Scopes are not tracked: a name that is declared twice stands for nothing. */
function collectBindings({ bindings, unbound: pending }: Reading): void {
  const bind = (name: string, code?: Code): unknown => bindings.set(name, bindings.has(name) ? undefined : code);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "VariableDeclaration") {
      for (const { id, init } of node.declarations) {
        const isFixed = node.kind === "const" && id.type === "Identifier";
        for (const name of namesIn(id)) bind(name, (isFixed && init) || undefined);
      }
    } else if (isFunction(node)) {
      for (const name of node.params.flatMap(namesIn)) bind(name);
      if (node.type === "FunctionDeclaration" && node.id) bind(node.id.name, node);
    }
    if (node.type === "ClassMethod" || node.type === "ObjectMethod" || node.type === "ClassProperty") {
      bind(
        `this.${keyName(node.key, node.computed)}`,
        node.type === "ClassProperty" ? (node.value ?? undefined) : node,
      );
    }
    for (const child of childrenOf(node)) pending.push(child);
  }
}

/** The constant, function or method that `code` names, if the file has just one of that name. */
export function definitionOf(reading: Reading, code: Code): Code | undefined {
  const { bindings, file } = reading;
  const name = dottedName(code);
  if (bare(code).type !== "Identifier" && !name.startsWith("this.")) return undefined;
  collectBindings(reading);
  // A Vue template calls its component's methods without `this`.
  const found = bindings.get(file.syntax === "vue" && !bindings.has(name) ? `this.${name}` : name);
  return found && bare(found);
}
