import { defaultTreeAdapter, html, parseFragment } from "parse5";

export function decodeEntities(text: string): string {
  if (!text.includes("&")) return text;
  const context = defaultTreeAdapter.createElement("title", html.NS.HTML, []);
  const [node] = parseFragment(context, text, {}).childNodes;
  return node && "value" in node ? node.value : text;
}
