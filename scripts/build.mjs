// Builds dist/: the bundles, their licences and, unless --no-types is given, the declarations.
import { createHash } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build, transform } from "esbuild";
import { writeDeclarations } from "./build-declarations.mjs";
import { licenseComments, licenseList } from "./build-licenses.mjs";

const { values: options } = parseArgs({ options: { "no-types": { type: "boolean" } } });
process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** The same on every platform, and different whenever the bundled code may be. */
function buildId() {
  const sources = readdirSync("src", { recursive: true }).map((name) => `src/${name.replaceAll("\\", "/")}`);
  const hash = createHash("sha256");
  for (const file of [...sources.sort(), "package-lock.json"]) {
    if (statSync(file).isFile()) hash.update(`${file}\0`).update(readFileSync(file)).update("\0");
  }
  return hash.digest("hex").slice(0, 16);
}

rmSync("dist", { recursive: true, force: true });

/** Each is bundled apart, so that none holds code that only another needs. src/cli/bin.cts chooses among them. */
const PROGRAMS = {
  cli: "src/cli/main.ts",
  quick: "src/cli/quick.ts",
  hook: "src/hooks/main.ts",
  refresh: "src/cli/refresh.ts",
  segment: "src/library/segment-thread.ts",
  reader: "src/library/reader-thread.ts",
};

const PRECOMPILED = ["cli", "quick", "hook"];
/** Bytecode is three times the size of its source, so it is left out for what runs seldom or waits for something else. */
const NOT_PRECOMPILED =
  /^lazy:src\/(disclosure\/probe\/|cli\/(picker|completion\/)|install\/list-packages|cli\/commands\/(?!(use|list|deliver|standing-index|run)\.js))/;

const SPLIT = {
  absWorkingDir: process.cwd(),
  // Flat, so that `import.meta.url` is equally far from the package's root in every chunk.
  outdir: "dist/lib",
  chunkNames: "[name]-[hash]",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  platform: "node",
  target: "node20",
  metafile: true,
  external: Object.keys(manifest.optionalDependencies),
  // Its default entry is UMD, whose inner requires esbuild cannot follow.
  alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" },
  define: { BUILD_ID: JSON.stringify(buildId()), PACKAGE_VERSION: JSON.stringify(manifest.version) },
};

function bundle(options) {
  return build({ ...SPLIT, ...options }).catch((error) => {
    // esbuild has printed its own errors already.
    if (error.errors) process.exit(1);
    throw error;
  });
}

/** The largest parsers, with the exports that kitbag uses. Each is one file, which the library and the CLI share. */
const SHARED = {
  "@babel/parser": ["parse", "parseExpression"],
  parse5: ["defaultTreeAdapter", "html", "parseFragment", "Parser"],
  "svelte/compiler": ["parse"],
};

const sharedFile = (name) => `shared-${/\w+/.exec(name)[0]}.cjs`;

async function bundleShared([name, exports]) {
  const outfile = `dist/lib/${sharedFile(name)}`;
  const stdin = { contents: `export { ${exports} } from "${name}";`, resolveDir: process.cwd() };
  const { metafile } = await bundle({ stdin, outfile, outdir: undefined, format: "cjs", splitting: false });
  // `requireCompiled` expects one beside every file.
  writeFileSync(`${outfile}.v8`, "");
  return metafile;
}

const useShared = {
  name: "use-shared",
  setup({ onResolve, onLoad }) {
    const filter = new RegExp(`^(${Object.keys(SHARED).join("|")})$`);
    onResolve({ filter }, ({ path }) => ({ path, namespace: "SHARED" }));
    onResolve({ filter: /./, namespace: "SHARED" }, ({ path }) => ({ path, external: true }));
    onLoad({ filter: /./, namespace: "SHARED" }, ({ path }) => ({
      contents: `export const { ${SHARED[path]} } = require("./${sharedFile(path)}");`,
    }));
  },
};

/** Commander wants it only for commands that are other programs, and it takes a third as long to load as Node. */
const commanderWithoutProcesses = {
  name: "commander-without-processes",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:child_process$/ }, ({ importer, path }) =>
      importer.includes(join("node_modules", "commander")) ? { path, namespace: "on-demand" } : undefined,
    );
    onLoad({ filter: /./, namespace: "on-demand" }, ({ path }) => ({
      contents: `exports.spawn = (...args) => process.getBuiltinModule("${path}").spawn(...args);`,
    }));
  },
};

/**
 * Has every module that is loaded by `import()` import the entry too. All that the entry needs is then one chunk, where
 * esbuild would make one for each set of users. Node takes as long to open a file as to compile 10 KB.
 */
const entryInOneChunk = (entry) => ({
  name: "entry-in-one-chunk",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\..*\.js$/ }, ({ kind, path, resolveDir }) =>
      kind === "dynamic-import" ? { path: relative(".", join(resolveDir, path)), namespace: "lazy" } : undefined,
    );
    onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./${entry}"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: process.cwd(),
    }));
  },
});

/** For `requireCompiled` in src/cli/bin.cts, which wraps the code in the same way. */
function bytecodeOf(filename, code) {
  // V8 would put off each function until it is called. It accepts bytecode only under the flags that saved it.
  setFlagsFromString("--no-lazy");
  const script = new Script(`(function(module,require,__filename){${code}\n})`, { filename });
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

/** The names of the chunks that `entry` can load without going through one that is not precompiled. */
function precompiledChunks({ outputs }, entry) {
  const reached = new Set(Object.keys(outputs).filter((file) => outputs[file].entryPoint === entry));
  for (const file of reached) {
    for (const { path, external } of outputs[file].imports) {
      if (!external && !NOT_PRECOMPILED.test(outputs[path].entryPoint ?? "")) reached.add(path);
    }
  }
  return [...reached].map((file) => basename(file));
}

/** No export changes once its chunk has run, and plain values are smaller and much quicker than esbuild's getters. */
function withPlainExports(chunk) {
  return chunk.replace(
    /export\{([^{}]*)\};\n$/,
    (_, list) => `module.exports={${list.replace(/([^,]+) as ([^,]+)/g, "$2:$1")}};`,
  );
}

/**
 * A program whose every `import()` is a file of its own, in CommonJS: Node takes a third longer to start an ES module.
 * esbuild splits only ES modules, so each chunk is converted afterwards.
 */
async function bundleProgram([name, entry]) {
  const { outputFiles, metafile } = await bundle({
    entryPoints: { [name]: entry },
    // Only `capabilities` probes, and the MCP client that it needs would be half of all the bytecode.
    external: [...SPLIT.external, ...(name === "cli" ? [] : ["@modelcontextprotocol/*"])],
    plugins: [useShared, commanderWithoutProcesses, entryInOneChunk(entry)],
    chunkNames: `${name}-[name]-[hash]`,
    outExtension: { ".js": ".cjs" },
    write: false,
  });
  const precompiled = precompiledChunks(metafile, entry);
  for (const { path, text } of outputFiles) {
    const { code } = await transform(withPlainExports(text), {
      format: "cjs",
      minify: true,
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "__url" },
      banner: `"use strict";${text.includes("import.meta.url") ? 'const __url=require("node:url").pathToFileURL(__filename).href;' : ""}`,
    });
    writeFileSync(path, code);
    if (!PRECOMPILED.includes(name)) continue;
    writeFileSync(`${path}.v8`, precompiled.includes(basename(path)) ? bytecodeOf(basename(path), code) : "");
  }
  return metafile;
}

const { metafile: library } = await bundle({
  entryPoints: { index: "src/index.ts" },
  plugins: [useShared],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});
const programs = await Promise.all(Object.entries(PROGRAMS).map(bundleProgram));
const shared = await Promise.all(Object.entries(SHARED).map(bundleShared));

// These are copied into users' projects, so each is one readable file that needs only Node.
const runtime = await build({
  absWorkingDir: process.cwd(),
  entryPoints: ["src/runtime/programs/*.ts"],
  outdir: "dist/runtime",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node18",
  metafile: true,
  // The bundle's comments name each source file, and must not name where a linked one really lies.
  preserveSymlinks: true,
});
for (const [file, output] of Object.entries(runtime.metafile.outputs)) appendFileSync(file, licenseComments(output));

// `kitbag report` copies these into its page.
await build({
  absWorkingDir: process.cwd(),
  entryPoints: ["src/report/browser/page.ts", "src/report/browser/page.css"],
  outdir: "dist/report",
  bundle: true,
  minify: true,
});

for (const [path, text] of [
  ["dist/lib/bin.cjs", readFileSync("src/cli/bin.cts")],
  ["dist/lib/cli.js", '#!/usr/bin/env node\nimport "./bin.cjs";\n'],
]) {
  writeFileSync(path, text, { mode: 0o755 });
}
writeFileSync("dist/THIRD-PARTY-LICENSES.md", licenseList([library, ...programs, ...shared]));

if (!options["no-types"]) writeDeclarations();
