import { type AST, getStaticTOMLValue } from "toml-eslint-parser";
import { parseTomlTree } from "../ownership/toml-lines.js";

export type Keys = (string | number)[];
type Node = AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode;
type Spot = { at: Keys; line: number };

/** The node and all within it, in the file's order. */
function spotsIn(node: Node, above: Keys): Spot[] {
  if (node.type === "TOMLKeyValue") return spotsIn(node.value, [...above, ...getStaticTOMLValue(node.key)]);
  const own = { at: node.type === "TOMLTable" ? node.resolvedKey : above, line: node.loc.start.line };
  if (node.type === "TOMLValue") return [own];
  if (node.type === "TOMLArray")
    return [own, ...node.elements.flatMap((one, index) => spotsIn(one, [...above, index]))];
  return [own, ...node.body.flatMap((pair) => spotsIn(pair, own.at))];
}

/** Gives a function that tells where the value under `keys` begins. The text is parsed once, when first asked. */
export function lineFinder(text: string, path: string): (keys: Keys) => number | undefined {
  let spots: Spot[] | undefined;
  return (keys) => {
    spots ??= parseTomlTree(text, path).body[0].body.flatMap((node) => spotsIn(node, []));
    return spots.find(({ at }) => keys.every((key, index) => key === at[index]))?.line;
  };
}
