// Svelte seeks `lang` with a pattern whose time doubles, or worse, with each `name=value` in a `<script>` tag.
import { type Source, SyntaxFault } from "./source.js";

const COMMENT_OR_TAG = /<!--.*?(?:-->|$)|<script\s(?:[^>"']|"[^"]*"|'[^']*')*/gs;
const NAME_AND_VALUE = /(?<=\s)([^\s="'{}]+)\s*=\s*(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^\s"'{\\]+)/g;
/** The values that Svelte or kitbag reads. */
const READ = ["lang", "type", "context", "src"];
const MOST_VALUES = 8;

const valuesIn = (tag: string): number => tag.match(NAME_AND_VALUE)?.length ?? 0;

/** Markup of the same length, in which a long tag's other attributes are bare names: `id="a"` becomes `id____`. */
export function withPlainScriptTags(source: Source, markup: string): string {
  // The search would also read on from each of these, which takes minutes in a large file.
  const unended = markup.search(/<script\s[^>]*?<script\s/);
  if (unended !== -1) throw new SyntaxFault(source.lineAt(unended), "the tag <script> never ends");
  return markup.replace(COMMENT_OR_TAG, (tag, offset: number) => {
    if (tag.startsWith("<!--") || valuesIn(tag) <= READ.length) return tag;
    const plain = tag.replace(NAME_AND_VALUE, (all, name: string) =>
      READ.includes(name) ? all : name.padEnd(all.length, "_"),
    );
    if (valuesIn(plain) <= MOST_VALUES) return plain;
    throw new SyntaxFault(source.lineAt(offset), "the tag <script> repeats an attribute");
  });
}
