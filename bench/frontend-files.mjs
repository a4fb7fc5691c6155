// Source files of the size and mix that an interface has. The same number always gives the same file.

const WORDS = "order invoice parcel route depot driver stock label refund basket address slot".split(" ");
const word = (at) => WORDS[at % WORDS.length];
const repeat = (times, piece) => Array.from({ length: times }, (_, at) => piece(at)).join("\n");

const script = (seed, parts) =>
  repeat(
    parts,
    (at) => `async function load${at}(id: string, { limit = ${at + seed} }: { limit?: number } = {}): Promise<Row[]> {
  // The service pages its answers.
  const response = await fetch(\`/api/${word(at + seed)}/\${id}?limit=\${limit}\`, { headers: { accept: "application/json" } });
  if (!response.ok) throw new Error(response.status === 404 ? "No such ${word(at)}" : "The service is down");
  const rows: Row[] = await response.json();
  return rows.filter((row) => row.total > ${at}).map((row) => ({ ...row, name: row.name.trim() }));
}
`,
  );

const styles = (seed, parts, isNested) =>
  repeat(
    parts,
    (at) => `.${word(at)}-${seed}-${at} {
  display: grid;
  gap: ${(at % 4) + 1}rem;
  padding-block: 0.${(at % 9) + 1}rem;
  color: var(--ink-${at % 5});
  background: #f${(seed + at) % 10}f4ee;
  transition: ${(seed + at) % 23 === 0 ? "all" : "opacity"} 150ms ease-out;
${isNested ? "  &:hover .title { text-decoration: underline; }\n" : ""}}
@media (min-width: 48rem) {
  .${word(at)}-${seed}-${at} > .row:not(:last-child) { max-width: ${600 + 40 * at}px; border-block-end: 1px solid; }
}`,
  );

const BRACES = {
  class: "class",
  text: (code) => `{${code}}`,
  bind: (name, code) => `${name}={${code}}`,
  click: (code) => `onclick={() => ${code}}`,
  each: (item) => `{rows.map((row) => (${item}))}`,
};

const DIALECTS = {
  jsx: { ...BRACES, class: "className", click: (code) => `onClick={() => ${code}}` },
  astro: { ...BRACES, click: () => "data-action" },
  svelte: { ...BRACES, each: (item) => `{#each rows as row (row.id)}${item}{/each}` },
  vue: {
    class: "class",
    text: (code) => `{{ ${code} }}`,
    bind: (name, code) => `:${name}="${code}"`,
    click: (code) => `@click="${code}"`,
    each: (item) => item.replace("<li", '<li v-for="row in rows" :key="row.id"'),
  },
  html: {
    class: "class",
    text: () => "A parcel",
    bind: (name) => `${name}="/parcel"`,
    click: (code) => `onclick="${code}"`,
    each: (item) => item.repeat(3),
  },
};

function markup(dialect, seed, parts) {
  const { class: classes, text, bind, click, each } = DIALECTS[dialect];
  const section = (
    at,
  ) => `  <section ${classes}="flex flex-col gap-${(at % 6) + 1} rounded-lg p-4 md:flex-row md:px-${seed % 12}">
    <h2 ${classes}="text-xl font-semibold tracking-tight text-stone-900">Each ${word(at + seed)} of this week</h2>
    <p ${classes}="max-w-prose text-sm text-stone-600">The depot holds ${text("rows.length")} of them until Friday.</p>
    <ul ${classes}="grid grid-cols-1 gap-2 sm:grid-cols-2">
      ${each(`<li ${classes}="flex items-center gap-3 border-b py-2 hover:bg-stone-50">
        <img ${bind("src", "row.photo")} ${(seed + at) % 97 === 0 ? "" : bind("alt", "row.name")} width="48" height="48" />
        <a ${bind("href", "row.url")} ${classes}="underline focus-visible:ring-2">${text("row.name")}</a>
      </li>`)}
    </ul>
    <button type="button" ${classes}="h-11 rounded-md bg-stone-900 px-4 text-white" ${click(`load${at}(id)`)}>
      Reload the ${word(at + seed)} list
    </button>
  </section>`;
  return `<main>\n${repeat(parts, section)}\n</main>`;
}

const block = (tag, text) => `<${tag}>\n${text}\n</${tag.split(" ")[0]}>\n`;

const WRITERS = {
  tsx: (seed, parts) =>
    `${script(seed, parts)}\nexport default function View({ id, rows }: Props) {\nreturn (\n${markup("jsx", seed, parts)}\n);\n}\n`,
  vue: (seed, parts) =>
    block('script setup lang="ts"', script(seed, parts)) +
    block("template", markup("vue", seed, parts)) +
    block("style scoped", styles(seed, parts)),
  svelte: (seed, parts) =>
    block('script lang="ts"', script(seed, parts)) +
    markup("svelte", seed, parts) +
    block("style", styles(seed, parts)),
  astro: (seed, parts) =>
    `---\n${script(seed, parts)}---\n${markup("astro", seed, parts)}${block("style", styles(seed, parts))}`,
  html: (seed, parts) =>
    `<!doctype html>\n${block('html lang="en"', block("head", "<title>Depot</title>") + block("body", markup("html", seed, parts)))}`,
  css: (seed, parts) => styles(seed, 4 * parts),
  scss: (seed, parts) => styles(seed, 4 * parts, true),
};

const MIX = "tsx vue tsx svelte css tsx vue scss tsx html tsx svelte tsx vue css tsx astro tsx scss svelte".split(" ");
/** Most files are small, and a few are several times the median. */
const PARTS = [1, 2, 1, 3, 2, 1, 4, 2, 1, 3, 12];

export function frontendFile(number) {
  const ending = MIX[number % MIX.length];
  const text = WRITERS[ending](number, PARTS[number % PARTS.length]);
  return { path: `src/${word(number)}/part-${number % 7}/View${number}.${ending}`, text };
}
