import { readFileSync, statfsSync } from "node:fs";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

// These replace modules, which takes a process of their own. All others share one, and import the source once.
const MOCKING = ["test/unit/library/{cache,stored-index}.test.ts"];

// Vitest starts with a project's largest files. These are small and slow, and would keep one core busy alone at the end.
const SLOW = /\/(faults|sequences|round-trip|restore|alias|confirm-ci)\.test\.ts$/;

// These start git thousands of times, which costs a worker more as its heap grows.
const SPAWNING = /\/unit\/(evidence|packages|remote|review|stats|verify|workflow)\//;

class SlowFirst extends BaseSequencer {
  async sort(files) {
    const urgency = ({ moduleId }) => (SPAWNING.test(moduleId) ? 2 : Number(SLOW.test(moduleId)));
    // A worker is kept only for as long as its project lasts.
    return (await super.sort(files)).sort(
      (a, b) => a.project.name.localeCompare(b.project.name) || urgency(b) - urgency(a),
    );
  }
}

/** On a disk, tests wait for each scratch folder to be flushed and deleted. They need room, and run programs there. */
function scratchInMemory() {
  if (process.platform !== "linux" || process.env.TMPDIR) return {};
  if (!/ \/dev\/shm tmpfs rw(?!\S*noexec)/.test(readFileSync("/proc/mounts", "utf8"))) return {};
  const { bavail, bsize } = statfsSync("/dev/shm");
  return bavail * bsize > 2 ** 31 ? { TMPDIR: "/dev/shm" } : {};
}

export default defineConfig(({ mode }) => {
  const project = (name, include, options) => ({
    define: { BUILD_ID: JSON.stringify("unbundled") },
    test: {
      name,
      include,
      testTimeout: 120_000,
      hookTimeout: 120_000,
      isolate: false,
      // Otherwise each use of one of Node's modules goes through a proxy.
      deps: { interopDefault: false },
      // Otherwise each project transforms the source again.
      experimental: { fsModuleCache: true },
      setupFiles: ["test/support/set-up.ts"],
      env: {
        ...(mode === "all" && { KITBAG_TESTS: "all" }),
        TEST_BUILT_INS: ["hosts", "release"].includes(name) ? "" : "test/support/built-ins",
        // Codex's sandbox hides /dev/shm from the commands that it runs.
        ...(name !== "hosts" && scratchInMemory()),
      },
      ...options,
    },
  });
  return {
    test: {
      maxWorkers: 2,
      sequence: { sequencer: SlowFirst },
      projects: [
        project("unit", ["test/unit/**/*.test.ts"], { exclude: MOCKING }),
        project("unit-isolated", MOCKING, { isolate: true }),
        project("cli", ["test/cli/**/*.test.ts"]),
        project("docs", ["test/docs/*.test.ts"]),
        project("promises", [mode === "record" ? "test/promises/record.ts" : "test/promises/*.test.ts"]),
        project("hosts", ["test/hosts/*.test.ts"]),
        project("release", ["test/release/*.test.ts"], { testTimeout: 400_000 }),
      ],
    },
  };
});
