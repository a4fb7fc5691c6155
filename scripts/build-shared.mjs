// The largest dependencies are files of their own, which the library and the programs share.

/** By file, the exports that kitbag uses of each module. */
const SHARED = {
  babel: { "@babel/parser": ["parse", "parseExpression"] },
  markdown: { "mdast-util-from-markdown": ["fromMarkdown"] },
  "mcp-client": {
    "@modelcontextprotocol/client": [
      "Client",
      "ProtocolError",
      "SdkHttpError",
      "SSEClientTransport",
      "SseError",
      "StreamableHTTPClientTransport",
    ],
  },
  "mcp-server": {
    "@modelcontextprotocol/server": ["fromJsonSchema", "McpServer"],
    "@modelcontextprotocol/server/stdio": ["serveStdio", "StdioServerTransport"],
  },
  parse5: { parse5: ["defaultTreeAdapter", "html", "parseFragment", "Parser"] },
  svelte: { "svelte/compiler": ["parse"] },
  vue: { "@vue/compiler-dom/dist/compiler-dom.esm-browser.js": ["parse"] },
};

const fileOf = (name) => `shared-${name}.cjs`;

/** esbuild's options for each. */
export function sharedBundles() {
  return Object.entries(SHARED).map(([name, modules]) => {
    const contents = Object.entries(modules).map(([module, exports]) => `export { ${exports} } from "${module}";`);
    const stdin = { contents: contents.join(""), resolveDir: process.cwd() };
    return { stdin, outfile: `dist/lib/${fileOf(name)}`, outdir: undefined, format: "cjs", splitting: false };
  });
}

const STAND_INS = new Map(
  Object.entries(SHARED).flatMap(([name, modules]) =>
    Object.entries(modules).map(([module, exports]) => [
      module,
      `export const { ${exports} } = require("./${fileOf(name)}");`,
    ]),
  ),
);

export const useShared = {
  name: "use-shared",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./, namespace: "SHARED" }, ({ path }) => ({ path, external: true }));
    onResolve({ filter: /^[^.]/ }, ({ path }) => (STAND_INS.has(path) ? { path, namespace: "SHARED" } : undefined));
    onLoad({ filter: /./, namespace: "SHARED" }, ({ path }) => ({ contents: STAND_INS.get(path) }));
  },
};
