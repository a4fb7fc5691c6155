import { type ParseError, type ParserOptions, type ParserPlugin, parse, parseExpression } from "@babel/parser";
import type { Node as Code, Program } from "@babel/types";
import { type Source, type Span, SyntaxFault } from "./source.js";

export type Dialect = "js" | "ts" | "tsx";

const PROPOSALS: ParserPlugin[] = ["decorators", "decoratorAutoAccessors", "deprecatedImportAssert"];
const PLUGINS: Record<Dialect, ParserPlugin[]> = {
  js: ["jsx", "flow", "exportDefaultFrom", ...PROPOSALS],
  ts: ["typescript", ...PROPOSALS],
  tsx: ["jsx", "typescript", ...PROPOSALS],
};

/** Complaints that depend on the project's compiler settings, or on code that is not part of this script. */
const TOLERATED = [
  "DuplicateExport",
  "ImportMetaOutsideModule",
  "Strict",
  "UnexpectedReservedWord",
  "UnsupportedParameterDecorator",
  "VarRedeclaration",
];

const matters = ({ reasonCode }: ParseError): boolean => !TOLERATED.some((prefix) => reasonCode.startsWith(prefix));

function parseWith<Result extends { errors?: ParseError[] | null }>(
  parser: (code: string, options: ParserOptions) => Result,
  source: Source,
  { text, start }: Snippet,
  { plugins, sourceType }: Pick<ParserOptions, "plugins" | "sourceType">,
): Result {
  function attempt(errorRecovery: boolean): Result | ParseError {
    try {
      const result = parser(text, {
        plugins,
        sourceType,
        errorRecovery,
        startIndex: start,
        startColumn: 0,
        attachComment: false,
        allowAwaitOutsideFunction: true,
        allowReturnOutsideFunction: true,
        allowImportExportEverywhere: true,
        allowUndeclaredExports: true,
      });
      return result.errors?.find(matters) ?? result;
    } catch (error) {
      if (error instanceof SyntaxError) return error as ParseError;
      throw error;
    }
  }
  const outcome = attempt(true);
  if (!(outcome instanceof SyntaxError)) return outcome;
  // Going on past the real fault often ends in a vaguer one, further down.
  const first = attempt(false);
  const { loc, message } = first instanceof SyntaxError && matters(first) ? first : outcome;
  throw new SyntaxFault(source.lineAt(loc.index), message.replace(/\.? \(\d+:\d+\)$/, ""));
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
  const { text: name, start } = snippet;
  // Half of all are one name, which in Vue may be a reserved word: `:class="class"`.
  if (/^(?!(true|false|null|this)$)[a-z_$][\w$]*$/i.test(name)) {
    return { type: "Identifier", name, start, end: start + name.length };
  }
  return parseWith(parseExpression, source, snippet, { plugins: ["typescript"] });
}
