import { type ParseError, type ParserOptions, type ParserPlugin, parse, parseExpression } from "@babel/parser";
import type { Node as Code, Program } from "@babel/types";
import { type Source, type Span, SyntaxFault } from "./source.js";

export type Dialect = "js" | "ts" | "tsx" | "d.ts";

const PROPOSALS: ParserPlugin[] = ["decorators", "decoratorAutoAccessors", "deprecatedImportAssert"];
const PLUGINS: Record<Dialect, ParserPlugin[]> = {
  js: ["jsx", "flow", "exportDefaultFrom", ...PROPOSALS],
  ts: ["typescript", ...PROPOSALS],
  tsx: ["jsx", "typescript", ...PROPOSALS],
  "d.ts": [["typescript", { dts: true }], ...PROPOSALS],
};

/** Complaints that depend on the project's compiler settings, or on code that is not part of this script. */
const TOLERATED = [
  "DuplicateExport",
  "ExpectedAmbientAfterExportDeclare",
  "ImportMetaOutsideModule",
  "Strict",
  "UnexpectedReservedWord",
  "UnsupportedParameterDecorator",
  "VarRedeclaration",
];

function parseWith<Result extends { errors?: ParseError[] | null }>(
  parser: (code: string, options: ParserOptions) => Result,
  source: Source,
  { text, start }: Snippet,
  options: ParserOptions,
): Result {
  try {
    const result = parser(text, {
      startIndex: start,
      startColumn: 0,
      attachComment: false,
      errorRecovery: true,
      allowAwaitOutsideFunction: true,
      allowReturnOutsideFunction: true,
      allowImportExportEverywhere: true,
      allowUndeclaredExports: true,
      ...options,
    });
    const error = result.errors?.find(({ reasonCode }) => !TOLERATED.some((prefix) => reasonCode.startsWith(prefix)));
    if (error) throw error;
    return result;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const offset = (error as Partial<ParseError>).loc?.index ?? start;
    throw new SyntaxFault(source.lineAt(offset), error.message.replace(/\.? \(\d+:\d+\)$/, ""));
  }
}

/** Text, and where in the file it begins. */
export interface Snippet {
  text: string;
  start: number;
}

export function snippetOf({ text }: Source, { start, end }: Span): Snippet {
  return { text: text.slice(start, end), start };
}

export function parseProgram(source: Source, snippet: Snippet, dialect: Dialect): Program {
  return parseWith(parse, source, snippet, { plugins: PLUGINS[dialect], sourceType: "unambiguous" }).program;
}

/** An expression in a template, where TypeScript is allowed. */
export function parseCode(source: Source, snippet: Snippet): Code {
  return parseWith(parseExpression, source, snippet, { plugins: ["typescript"] });
}
