import { valueAt } from "../../base/records.js";
import { parseToml } from "../../base/toml.js";
import type { Ecosystem } from "./ecosystem.js";

export const cargo: Ecosystem = {
  manifest: "Cargo.toml",
  find({ text, path, has }) {
    const data = parseToml(text, path);
    const lints = valueAt(data, ["lints", "clippy"]) ?? valueAt(data, ["workspace", "lints", "clippy"]);
    const usesClippy = lints !== undefined || has("clippy.toml", ".clippy.toml");
    return [
      has("rustfmt.toml", ".rustfmt.toml") && { id: "cargo-fmt", kind: "format", command: "cargo fmt --all --check" },
      usesClippy && { id: "cargo-clippy", kind: "lint", command: "cargo clippy --workspace --all-targets" },
      { id: "cargo-test", kind: "unit", command: "cargo test --workspace" },
    ];
  },
};
