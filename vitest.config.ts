import { defineConfig } from "vitest/config";

const project = (name, include, testTimeout) => ({
  define: { BUILD_ID: JSON.stringify("unbundled") },
  test: { name, include, testTimeout, hookTimeout: testTimeout, setupFiles: ["test/support/set-up.ts"] },
});

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      project("unit", ["test/unit/**/*.test.ts"], 120_000),
      project("cli", ["test/cli/**/*.test.ts"], 120_000),
      project("hosts", ["test/hosts/*.test.ts"], 120_000),
      project("release", ["test/release/*.test.ts"], 400_000),
    ],
  },
});
