import { execFileSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { findOnPath } from "../../../src/base/environment.js";
import { healthy, patient, script } from "./support.js";

const stateOf = async (box, id, env = {}) =>
  (await box.examine({ env: { ...box.env, ...env } })).motion.find((state) => state.id === id);

test("with nothing for videos, each lack has its fix and even --strict passes", async () => {
  const box = await healthy();
  box.install({ node: script("echo v21.7.3") });
  expect(await box.examine({ strict: true })).toMatchObject({
    ok: true,
    diagnostics: [],
    motion: [
      { id: "node", ready: false, found: "Node 21.7.3", hint: "install Node 22+" },
      { id: "ffmpeg", ready: false, found: "no FFmpeg", hint: "install it" },
      { id: "narration", ready: false, hint: "install Python 3.10+, then `pip install kokoro-onnx soundfile`" },
    ],
  });
});

test.each([
  [script("echo v22.0.0"), { ready: true, found: "Node 22.0.0" }],
  [script("exit 1"), { ready: false, found: "node did not answer", hint: "see why `node --version` fails" }],
  [null, { ready: false, found: "no Node", hint: "install Node 22+" }],
])("Node is the one on PATH, not the one that runs kitbag (%#)", async (node, state) => {
  const box = patient({ hosts: [] });
  box.install({ node });
  expect(await stateOf(box, "node")).toEqual({ id: "node", ...state });
});

test("FFmpeg needs ffprobe, which a variable may name", async () => {
  const box = patient({ hosts: [] });
  box.install({ ffmpeg: script("exit 1"), prober: script("exit 1") });
  expect(await stateOf(box, "ffmpeg")).toMatchObject({ ready: false, found: "no ffprobe" });
  expect(await stateOf(box, "ffmpeg", { HYPERFRAMES_FFPROBE_PATH: join(box.bin, "prober") })).toMatchObject({
    ready: true,
  });
});

test("a variable that names no FFmpeg is not rescued by PATH", async () => {
  const box = patient({ hosts: [] });
  box.install({ ffmpeg: script("exit 1"), ffprobe: script("exit 1") });
  expect(await stateOf(box, "ffmpeg", { HYPERFRAMES_FFMPEG_PATH: join(box.bin, "gone") })).toMatchObject({
    ready: false,
    hint: "HYPERFRAMES_FFMPEG_PATH names no file",
  });
});

test.each([
  ["hangs", "exec sleep 600"],
  ["prints nonsense", "printf '\\033[2J\\377\\000 hello'"],
  ["crashes", "kill -SEGV $$"],
])("a Node or Python that %s is only reported", async (_, text) => {
  const box = patient({ hosts: [] });
  const { ok, diagnostics } = await box.examine();
  box.install({ node: script(text), python3: script(text) });
  expect(await box.examine({ timeoutSeconds: 0.3 })).toMatchObject({
    ok,
    diagnostics,
    motion: [{ found: "node did not answer" }, { id: "ffmpeg" }, { found: "python3 did not answer" }],
  });
});

test("an untrusted repository's virtual environment is not run through a link to it", async () => {
  const box = patient({ hosts: [] });
  box.install({ "system-python": script("echo 3.12.0") });
  box.write({ ".venv/bin/activate": "" });
  symlinkSync(join(box.bin, "system-python"), box.at(".venv/bin/python"));
  symlinkSync(box.at(".venv"), join(box.home, "venv"));
  const env = { HYPERFRAMES_PYTHON: join(box.home, "venv/bin/python") };
  expect(await stateOf(box, "narration", env)).toMatchObject({ found: "python3 not run" });
});

test("an untrusted repository's Node and Python are not run", async () => {
  const box = patient({ hosts: [] });
  const mark = join(box.root, "ran");
  const program = script(`echo > "${mark}"; echo 22.1.0`);
  box.write({ "tools/node": program, "tools/python": program });
  const env = { ...box.env, PATH: `${box.at("tools")}:${box.bin}`, HYPERFRAMES_PYTHON: box.at("tools/python") };
  const found = async () => (await box.examine({ env })).motion.map((state) => state.found);
  expect(await found()).toEqual(["node not run", "no FFmpeg", "python3 not run"]);
  expect(existsSync(mark)).toBe(false);
  await box.trust();
  expect(await found()).toEqual(["Node 22.1.0", "no FFmpeg", "narration"]);
});

describe.skipIf(!findOnPath("python3", process.env))("with a real Python", () => {
  test.each([
    ["(3, 9, 6)", "install Python 3.10+, then `pip install kokoro-onnx soundfile`"],
    ["(3, 10, 0)", "`pip install kokoro-onnx soundfile`"],
  ])("version %s gets its own fix, whatever it warns of first", async (version, hint) => {
    const box = patient({ hosts: [] });
    const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
    const probe = `"${python}" -S -c "import sys; sys.version_info = ${version}$3" "$4"`;
    box.install({ python3: script(`echo "Error processing line 1 of old.pth" >&2; exec ${probe}`) });
    expect(await stateOf(box, "narration")).toMatchObject({ found: "no narration", hint });
  });

  test("the user's packages count without being imported, and the project's do not", async () => {
    const box = patient({ hosts: [] });
    const where = "import site, sys; print(sys._base_executable); print(site.getusersitepackages())";
    const options = { env: { PATH: process.env.PATH, HOME: box.home }, encoding: "utf8" };
    const [python, packages] = execFileSync("python3", ["-c", where], options).trim().split("\n");
    symlinkSync(python, join(box.bin, "python3"));
    const fails = "raise SystemExit('imported')";
    const kokoroIn = (folder) => ({ [`${folder}/kokoro_onnx/__init__.py`]: fails, [`${folder}/soundfile.py`]: fails });

    box.write({ ...kokoroIn("."), "importlib.py": fails });
    expect(await stateOf(box, "narration", { PYTHONPATH: box.project })).toMatchObject({
      ready: false,
      hint: "`pip install kokoro-onnx soundfile`",
    });
    box.writeHome(kokoroIn(relative(box.home, packages)));
    expect(await stateOf(box, "narration")).toEqual({ id: "narration", ready: true, found: "narration" });
  });
});
