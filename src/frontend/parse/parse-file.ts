import { extname } from "node:path";
import type { Parsed, SourceFile, StyleLanguage, Syntax } from "../model.js";
import { parseStyles } from "../styles/sheet.js";
import type { Reading } from "./reading.js";
import { SyntaxFault } from "./source.js";

const EXTENSIONS: Record<Syntax, string[]> = {
  html: [".html", ".htm"],
  jsx: [".jsx", ".tsx", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"],
  vue: [".vue"],
  svelte: [".svelte"],
  astro: [".astro"],
  css: [".css"],
  scss: [".scss"],
  less: [".less"],
};

const READERS: Record<Exclude<Syntax, StyleLanguage>, () => Promise<(reading: Reading) => void>> = {
  html: async () => (await import("./html.js")).readHtml,
  jsx: async () => (await import("./jsx.js")).readScriptFile,
  vue: async () => (await import("./vue.js")).readVue,
  svelte: async () => (await import("./svelte.js")).readSvelte,
  astro: async () => (await import("./astro.js")).readAstro,
};

/** Any JavaScript or TypeScript is `jsx`, since it may hold markup and styles. */
function syntaxOf(path: string): Syntax | undefined {
  const extension = extname(path).toLowerCase();
  return (Object.keys(EXTENSIONS) as Syntax[]).find((syntax) => EXTENSIONS[syntax].includes(extension));
}

async function fill(file: SourceFile, text: string): Promise<void> {
  const { syntax } = file;
  if (syntax === "css" || syntax === "scss" || syntax === "less") {
    const { blocks, failure } = parseStyles(text, syntax);
    if (failure) throw new SyntaxFault(failure.line, failure.cause);
    file.styles = blocks;
    return;
  }
  const [{ readMarkupFile }, read] = await Promise.all([import("./markup.js"), READERS[syntax]()]);
  readMarkupFile(file, text, read);
}

/** The model of a file, or why there is none. Loads the parser of its syntax alone, and reads nothing from disk. */
export async function parseFile(path: string, text: string): Promise<Parsed> {
  const syntax = syntaxOf(path);
  if (!syntax) return { failure: { line: 1, cause: `${extname(path) || "such"} files are not read` } };
  const script = { calls: [], reads: [], ternaries: [], strings: [], imports: [], listeners: [] };
  const file: SourceFile = { path, syntax, roots: [], elements: [], texts: [], styles: [], script, unread: [] };
  try {
    await fill(file, text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
    return { file };
  } catch (error) {
    if (error instanceof SyntaxFault) return { failure: error.failure };
    // The parsers recurse, and none says where it was.
    if (error instanceof RangeError && error.message.includes("call stack")) {
      return { failure: { line: 1, cause: "the code is nested too deeply" } };
    }
    throw error;
  }
}
