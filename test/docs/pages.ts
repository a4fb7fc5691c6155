// The manual, parsed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { CHECKOUT } from "../support/sandbox.js";

const nodesIn = (node) => [node, ...(node.children ?? []).flatMap(nodesIn)];

function readPage(path) {
  const text = readFileSync(join(CHECKOUT, path), "utf8");
  const nodes = nodesIn(fromMarkdown(text)).map((node) => ({ ...node, place: `${path}:${node.position.start.line}` }));
  return { path, text, nodes: (type) => nodes.filter((node) => node.type === type) };
}

export const DOCS = readdirSync(join(CHECKOUT, "docs")).map((name) => `docs/${name}`);
export const PAGES = ["README.md", "CONTRIBUTING.md", "examples/README.md", ...DOCS].map(readPage);

export const pageAt = (path) => PAGES.find((page) => page.path === path);

export const blocksOf = (page, ...languages) => page.nodes("code").filter(({ lang }) => languages.includes(lang));

/** As GitHub makes them: a repeated heading gets a number. */
export function anchorsOf(page) {
  const slugs = page.nodes("heading").map((heading) =>
    nodesIn(heading)
      .map(({ value = "" }) => value.toLowerCase())
      .join("")
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

export const SHELLS = ["sh", "bash", "zsh", "fish"];

/** The commands of a shell block or a transcript, without their comments. */
export function commandsIn({ lang, value }) {
  const lines = value.replaceAll("\\\n", "").split("\n");
  return (lang === "console" ? lines.filter((line) => line.startsWith("$ ")).map((line) => line.slice(2)) : lines)
    .map((line) => line.replace(/(^| +)#.*/, ""))
    .filter(Boolean);
}
