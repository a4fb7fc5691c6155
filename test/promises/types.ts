// The built declarations, as TypeScript's own checker reads them.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { API, SignatureKind, SymbolFlags, TypeFlags } from "typescript/unstable/sync";
import { CHECKOUT } from "../support/sandbox.js";
import { tempTree } from "../support/tree.js";
import { union } from "./shape.js";

const ENTRY = join(CHECKOUT, "dist/types/index.d.ts");
const COMPILER = { strict: true, module: "NodeNext", lib: ["ES2023", "DOM"], types: [] };

const byName = (a, b) => (a.name < b.name ? -1 : 1);

function read({ program, checker }) {
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)))
    .map((alias) => ({ name: alias.name, symbol: checker.getAliasedSymbol(alias) }))
    .sort(byName);
  const named = exported
    .filter(({ symbol }) => symbol.flags & SymbolFlags.Type)
    .map(({ name, symbol }) => [name, checker.getDeclaredTypeOfSymbol(symbol)]);
  const names = new Map(named.map(([name, type]) => [type.id, `#${name}`]));

  const shapeOf = (type) => names.get(type.id) ?? spellOut(type);

  /** A property or a parameter. One that may be undefined may be left out. */
  function field(key, symbol) {
    const shapes = [shapeOf(checker.getTypeOfSymbol(symbol))].flat();
    const defined = shapes.filter((shape) => shape !== "undefined");
    return [defined.length < shapes.length || symbol.flags & SymbolFlags.Optional ? `${key}?` : key, union(defined)];
  }

  function spellOut(type) {
    if (type.flags & TypeFlags.BooleanLike) return "boolean";
    if (type.isLiteralType()) return `=${type.value}`;
    if (type.isUnionType()) return union([...new Set(type.getTypes().map(shapeOf))]);
    if (!type.isObjectType() && !type.isIntersectionType()) return checker.typeToString(type);
    const name = type.getSymbol()?.name;
    if (name === "AbortSignal") return name;
    if (name === "Promise") return { awaited: shapeOf(checker.getTypeArguments(type)[0]) };
    if (checker.isArrayType(type)) return { "[]": shapeOf(checker.getTypeArguments(type)[0]) };
    const [signature] = [SignatureKind.Call, SignatureKind.Construct].flatMap((kind) =>
      checker.getSignaturesOfType(type, kind),
    );
    return Object.fromEntries(
      signature
        ? [
            ...signature.getParameters().map((parameter, index) => field(`(${index + 1})`, parameter)),
            ["=>", shapeOf(checker.getReturnTypeOfSignature(signature))],
          ]
        : [
            ...checker
              .getPropertiesOfType(type)
              .toSorted(byName)
              .map((property) => field(property.name, property)),
            ...checker.getIndexInfosOfType(type).map(({ valueType }) => ["*", shapeOf(valueType)]),
          ],
    );
  }

  const values = exported.filter(({ symbol }) => symbol.flags & SymbolFlags.Value);
  return {
    functions: Object.fromEntries(values.map(({ name, symbol }) => [name, spellOut(checker.getTypeOfSymbol(symbol))])),
    types: Object.fromEntries(named.map(([name, type]) => [name, spellOut(type)])),
  };
}

/** The shape of each exported function and class, and of each exported type. */
export function publicTypes() {
  if (!existsSync(ENTRY)) throw new Error("The build has no types. Run `npm run build`.");
  const cwd = tempTree({ "tsconfig.json": JSON.stringify({ compilerOptions: COMPILER, files: [ENTRY] }) });
  const api = new API({ cwd });
  try {
    return read(api.updateSnapshot({ openProjects: [join(cwd, "tsconfig.json")] }).getProjects()[0]);
  } finally {
    api.close();
  }
}
