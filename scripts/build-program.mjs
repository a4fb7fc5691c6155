// Writes one program for `runProgram` in src/cli/bin.cts: its chunks' code, their bytecode, and where each lies.
// As files of their own, hundreds of small chunks would take a third more room, and longer to open.
import { writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

function bytecodeOf(filename, source) {
  // V8 would put off each function until it is called. It accepts bytecode only under the flags that saved it.
  setFlagsFromString("--no-lazy");
  const script = new Script(source, { filename });
  setFlagsFromString("--lazy");
  return script.createCachedData();
}

function joinedFile(path) {
  const parts = [];
  let end = 0;
  return {
    /** Gives the position and length of the bytes. */
    add(bytes) {
      parts.push(bytes);
      end += bytes.length;
      return [end - bytes.length, bytes.length];
    },
    write: () => writeFileSync(path, Buffer.concat(parts)),
  };
}

/** `path` has no extension. Each chunk has a `name`, CommonJS `code`, and `isPrecompiled`. */
export function writeProgram(path, chunks) {
  const [sources, bytecode] = [joinedFile(`${path}.chunks`), joinedFile(`${path}.v8`)];
  const places = {};
  for (const { name, code, isPrecompiled } of chunks) {
    const source = `(function(module,require,__filename){${code}})\n`;
    places[`./${name}`] = [sources.add(Buffer.from(source))];
    if (isPrecompiled) places[`./${name}`].push(bytecode.add(bytecodeOf(name, source)));
  }
  sources.write();
  bytecode.write();
  writeFileSync(`${path}.json`, JSON.stringify(places));
}
