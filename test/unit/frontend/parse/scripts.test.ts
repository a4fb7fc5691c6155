import { expect, test } from "vitest";
import { modelOf } from "../../../support/frontend-model.js";

test.each([
  ["(e) => e.preventDefault()", "cancels"],
  ['(e) => { toast.error("No"); e.preventDefault(); return false; }', "cancels"],
  ["(e) => { e.preventDefault(); warn(); }", "cancels"],
  ['(e) => { e.preventDefault(); this.setError(t("noPaste")); }', "cancels"],
  ["(e) => { e.preventDefault(); block(e); }", "cancels"],
  ["(e) => { e.preventDefault(); notifyEditor(); }", "acts"],
  ["(e) => { e.preventDefault(); again(); }", "acts"],
  ["(e) => { e.preventDefault(); pasteAsText(); }", "acts"],
  ["memoised", "cancels"],
  ["this.method", "cancels"],
  ["(e) => { if (locked) e.preventDefault(); }", "acts"],
  ["(e) => { if (free) return; e.preventDefault(); }", "acts"],
  ["(e) => locked && e.preventDefault()", "acts"],
  ['(e) => { e.preventDefault(); value = e.clipboardData.getData("text"); }', "acts"],
  ["(e) => { e.preventDefault(); insert(e); }", "acts"],
  ["() => false", "acts"],
  ["imported", "acts"],
  ["looped", "acts"],
  ["(e) => e.stopPropagation()", "contains"],
  ["() => {}", "contains"],
])("the handler %s %s", async (handler, effect) => {
  const { elements } = await modelOf(
    "tsx",
    `function block(e) { e.preventDefault(); } function notifyEditor() { navigator.clipboard.read(); }
    const memoised = useCallback(block, []), looped = looped, again = () => again();
    class A { method(e) { e.preventDefault(); } }
    <input onPaste={${handler}} />`,
  );
  expect(elements[0].handlers).toMatchObject([{ event: "paste", effect, line: 4 }]);
});

test.each([
  ['@click.prevent="open = true"', "acts"],
  ['@click.prevent="showMessage()"', "acts"],
  ["@click.prevent", "cancels"],
  ['onclick="event.stopPropagation(); return false"', "cancels"],
])("a click with %s %s", async (handler, effect) => {
  const { elements } = await modelOf("vue", `<template><div ${handler} /></template>`);
  expect(elements[0].handlers).toMatchObject([{ effect }]);
});

test("returning false cancels an on-property, but not a listener", async () => {
  const page = '<script>\na.onpaste = () => false;\na.addEventListener("paste", () => false);</script>';
  expect((await modelOf("html", page)).script.listeners).toMatchObject([
    { event: "paste", effect: "cancels", line: 2 },
    { event: "paste", effect: "acts", line: 3 },
  ]);
});

test("a Vue template finds its component's methods", async () => {
  const source = `<template><input @paste="block"></template>
<script>export default { methods: { block(e) { e.preventDefault(); } } };</script>`;
  expect((await modelOf("vue", source)).elements[0].handlers).toMatchObject([{ effect: "cancels" }]);
});

test("calls and reads know their line and where they run", async () => {
  const { script } = await modelOf(
    "tsx",
    `const View = memo(() => {
      const width = box.offsetWidth; // box.inComment
      useEffect(() => { box.scrollTop = box.scrollHeight; });
      rows.forEach((row) => row.clientTop);
      return <p title={find()
        .getBoundingClientRect()} onClick={() => toast.error(box.clientLeft)} />;
    });`,
  );
  expect(script.reads.map(({ line, name, place }) => `${line} ${name} ${place}`)).toEqual([
    "2 offsetWidth render",
    "3 scrollHeight elsewhere",
    "4 clientTop loop",
    "6 clientLeft elsewhere",
  ]);
  expect(script.calls.map(({ line, callee, place }) => `${line} ${callee} ${place}`)).toEqual([
    "1 memo elsewhere",
    "3 useEffect render",
    "4 rows.forEach render",
    "6 getBoundingClientRect render",
    "5 find render",
    "6 toast.error elsewhere",
  ]);
});

test("strings are the values that code holds, not its types, keys, classes or comments", async () => {
  const { script } = await modelOf(
    "tsx",
    `import a from "module"; type B = "type"; // "comment"
    const label = "Save", menu = { "key": \`Hello \${a}\` };
    <p title="attribute" className={cn("class")}>{"text"}{t("Saving...")}</p>`,
  );
  expect(script.strings).toMatchObject([
    { text: "Save", key: "label", line: 2 },
    { text: "Hello ", key: "key", line: 2 },
    { text: "Saving...", line: 3 },
  ]);
});

test("what a loop runs over is not in the loop", async () => {
  const { script } = await modelOf("js", "for (const a of b.rows) a.top; for (let i = b.first; i < b.last; ) {}");
  expect(script.reads.map(({ name, place }) => `${name} ${place}`)).toEqual([
    "rows elsewhere",
    "top loop",
    "first elsewhere",
    "last loop",
  ]);
});
