import { valueAt } from "../../base/records.js";
import { parseToml } from "../../base/toml.js";
import type { Ecosystem } from "./ecosystem.js";

const RUNNERS = ["uv", "poetry", "pdm"];
/** As a requirement in a list, or as a key in one of Poetry's tables. */
const NEEDS_PYTEST = /^[^#\n]*["']pytest\b|^\s*pytest\s*=/m;

export const python: Ecosystem = {
  manifest: "pyproject.toml",
  find({ text, path, has, inherits }) {
    const data = parseToml(text, path);
    const sets = (...keys: string[]): boolean => valueAt(data, ["tool", ...keys]) !== undefined;
    const runner = RUNNERS.find((name) => inherits(`${name}.lock`));
    const start = (tool: string): string => {
      if (runner) return `${runner} run ${tool}`;
      return has(`.venv/bin/${tool}`) ? `.venv/bin/${tool}` : tool;
    };
    const usesRuff = sets("ruff") || has("ruff.toml", ".ruff.toml");
    const usesPytest =
      sets("pytest") || NEEDS_PYTEST.test(text) || has("pytest.ini", "conftest.py", "tests/conftest.py");
    return [
      usesRuff && { id: "ruff", kind: "lint", command: `${start("ruff")} check` },
      sets("mypy") && { id: "mypy", kind: "typecheck", command: start("mypy") + (sets("mypy", "files") ? "" : " .") },
      usesPytest && { id: "pytest", kind: "unit", command: start("pytest") },
    ];
  },
};
