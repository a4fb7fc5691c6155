// Loaded before kitbag. Writes the code that it compiled, and the modules of Node that it loaded, to CODE_LOG.
// Node's coverage would miss the chunks that start from bytecode.
const { readFileSync, writeFileSync } = require("node:fs");
const vm = require("node:vm");

const chunks = [];
vm.Script = class extends vm.Script {
  constructor(source, options) {
    super(source, options);
    chunks.push({ source, fromBytecode: this.cachedDataRejected === false });
  }
};

process.on("exit", () => {
  const required = Object.keys(require.cache).filter((path) => path !== __filename);
  const code = [...required.map((path) => readFileSync(path, "utf8")), ...chunks.map(({ source }) => source)].join("");
  const withoutBytecode = chunks.filter(({ fromBytecode }) => !fromBytecode).length;
  writeFileSync(process.env.CODE_LOG, JSON.stringify({ code, withoutBytecode, modules: process.moduleLoadList }));
});
