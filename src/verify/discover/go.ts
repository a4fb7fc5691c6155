import type { Ecosystem } from "./ecosystem.js";

// Both compile every package. `go build` would also leave a program in the tree.
export const go: Ecosystem = {
  manifest: "go.mod",
  find: () => [
    { id: "go-vet", kind: "lint", command: "go vet ./..." },
    { id: "go-test", kind: "unit", command: "go test ./..." },
  ],
};
