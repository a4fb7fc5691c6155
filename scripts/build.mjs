// Builds dist/: the bundles, their licences and, unless --no-types is given, the declarations.
import { createHash } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build, transform } from "esbuild";
import { writeDeclarations } from "./build-declarations.mjs";
import { licenseComments, licenseList } from "./build-licenses.mjs";
import { writeProgram } from "./build-program.mjs";
import { sharedBundles, useShared } from "./build-shared.mjs";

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
const PROGRAMS = { cli: "src/cli/main.ts", quick: "src/cli/quick.ts", hook: "src/hooks/main.ts" };
const THREADS = { segment: "src/library/segment-thread.ts", reader: "src/library/reader-thread.ts" };

/** Bytecode is three times the size of its source, so it is left out for what runs seldom or waits for something else. */
const NOT_PRECOMPILED = [
  /^lazy:src\/cli\/commands\/(?!(use|list|deliver|standing-index|run)\.js)/,
  /^lazy:src\/cli\/(picker|completion\/)/,
  /^lazy:src\/(disclosure\/probe\/|install\/list-packages|library\/start-segment|packages\/github-snapshots)/,
];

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
 * esbuild would make one for each set of users.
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

/** The names of the chunks that `entry` can load without going through one that is not precompiled. */
function precompiledChunks({ outputs }, entry) {
  const reached = new Set(Object.keys(outputs).filter((file) => outputs[file].entryPoint === entry));
  for (const file of reached) {
    for (const { path, external } of outputs[file].imports) {
      if (!external && !NOT_PRECOMPILED.some((rare) => rare.test(outputs[path].entryPoint ?? ""))) reached.add(path);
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
 * A program whose every `import()` is a chunk of its own, in CommonJS: Node takes a third longer to start an ES module.
 * esbuild splits only ES modules, so each chunk is converted afterwards.
 */
async function bundleProgram([name, entry]) {
  const { outputFiles, metafile } = await bundle({
    entryPoints: { [name]: entry },
    plugins: [useShared, commanderWithoutProcesses, entryInOneChunk(entry)],
    chunkNames: `${name}-[name]-[hash]`,
    outExtension: { ".js": ".cjs" },
    write: false,
  });
  const precompiled = precompiledChunks(metafile, entry);
  const chunks = [];
  for (const { path, text } of outputFiles) {
    const { code } = await transform(withPlainExports(text), {
      format: "cjs",
      minify: true,
      supported: { "dynamic-import": false },
      define: { "import.meta.url": "__url" },
      banner: `"use strict";${text.includes("import.meta.url") ? 'const __url=require("node:url").pathToFileURL(__filename).href;' : ""}`,
    });
    chunks.push({ name: basename(path), code, isPrecompiled: precompiled.includes(basename(path)) });
  }
  writeProgram(`dist/lib/${name}`, chunks);
  return metafile;
}

const { metafile: library } = await bundle({
  entryPoints: { index: "src/index.ts" },
  plugins: [useShared, entryInOneChunk("src/index.ts")],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: 'import{createRequire as __createRequire}from"node:module";const require=__createRequire(import.meta.url);',
  },
});
const programs = await Promise.all(Object.entries(PROGRAMS).map(bundleProgram));
const { metafile: threads } = await bundle({
  entryPoints: THREADS,
  format: "cjs",
  splitting: false,
  outExtension: { ".js": ".cjs" },
});
const shared = await Promise.all(sharedBundles().map(async (options) => (await bundle(options)).metafile));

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

// An old Node must be able to read it, to be told that it is too old.
const bin = await transform(readFileSync("src/cli/bin.cts"), { minify: true, target: "node10" });
writeFileSync("dist/lib/bin.cjs", bin.code, { mode: 0o755 });
writeFileSync("dist/THIRD-PARTY-LICENSES.md", licenseList([library, ...programs, threads, ...shared]));

if (!options["no-types"]) writeDeclarations();
