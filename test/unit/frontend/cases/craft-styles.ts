const rules = (count, body, name = "a") =>
  Array.from({ length: count }, (_, index) => `.${name}${index} { ${body} }`).join("\n");
const boxes = (count, classes) => `<div class="${classes}">x</div>\n`.repeat(count);
const RAISED = "border-radius: 8px; box-shadow: 0 2px 8px #0003";

export default {
  "craft/container-overuse": {
    fires: {
      styles: [`${rules(4, "border-radius: 8px", "b")}\n»${rules(4, RAISED)}`],
      markup: [boxes(8, "rounded-xl shadow-md")],
    },
    spares: {
      styles: [rules(7, RAISED), `${rules(5, "border-radius: 8px", "b")}\n${rules(3, RAISED)}`],
      css: [
        rules(8, `position: absolute; ${RAISED}`),
        rules(8, "border-radius: 8px; box-shadow: 0 0 0 1px #ccc"),
        rules(8, "border-radius: 0; box-shadow: 0 2px 8px #0003"),
      ],
      markup: [boxes(8, "rounded-xl hover:shadow-md"), boxes(8, "rounded-xl shadow-none ring-1")],
      html: ['<button class="rounded shadow">Save</button>'.repeat(8)],
    },
  },
  "craft/dark-glow": {
    fires: {
      styles: [".a { color: red;\n»box-shadow: 0 1px 2px #000, 0 0 40px rgba(168, 85, 247, 0.5) }"],
      css: [
        ".a { text-shadow: cyan 0 0 8px }",
        ".a { filter: drop-shadow(0 0 1rem hsl(280 90% 60%)) }",
        ".a { box-shadow: 0 0 20px color-mix(in srgb, magenta 40%, transparent) }",
        ":root { --glow: 0 0 20px oklch(60% 0.25 293) }",
      ],
      scss: [".a { box-shadow: 0 0 20px rgba(#8B5CF6, .4) }"],
      markup: [
        '<p class="shadow shadow-purple-500">x</p>',
        '<p class="shadow-lg shadow-violet-500/50">x</p>',
        '<p class="shadow-[0_0_30px_#06b6d4]">x</p>',
      ],
      jsx: ['<p style={{ boxShadow: "0 0 24px purple" }}>x</p>'],
    },
    spares: {
      styles: [".a { color: purple; box-shadow: 0 4px 12px rgb(0 0 0 / 20%) }"],
      css: [
        ".a { box-shadow: 0 0 0 2px violet }",
        ".a:focus { box-shadow: 0 0 8px cyan }",
        ".a { box-shadow: 0 13px 27px rgba(50, 50, 93, 0.25) }",
        ".a { box-shadow: 0 0 20px #a855f710 }",
        ".a { box-shadow: 0 0 20px var(--purple) }",
      ],
      markup: ['<p class="shadow-lg bg-violet-500">x</p>', '<p class="shadow-lg shadow-slate-500/50">x</p>'],
      jsx: ['<p className={on ? "shadow-lg" : "shadow-violet-500"}>x</p>'],
    },
  },
  "craft/decorative-blur": {
    fires: {
      styles: [rules(4, "backdrop-filter: blur(12px)")],
      markup: [boxes(2, "backdrop-blur-md") + boxes(1, "blur-3xl")],
    },
    spares: {
      styles: [rules(2, "-webkit-backdrop-filter: blur(8px); backdrop-filter: blur(8px)")],
      css: [
        rules(3, "filter: blur(0)"),
        ".a, .b, .c { filter: blur(4px) }",
        "@keyframes a { 0% { filter: blur(9px) } 50% { filter: blur(4px) } 90% { filter: blur(1px) } }",
      ],
      markup: [boxes(3, "blur-none")],
      jsx: ['<p>{a ? <i className="blur" /> : b ? <i className="blur" /> : <i className="blur" />}</p>'],
    },
  },
  "craft/gradient-text": {
    fires: {
      styles: [
        "h1 { background: linear-gradient(red, gold);\n»-webkit-background-clip: text;\nbackground-clip: text }",
      ],
      markup: ['<h1 class="bg-linear-to-r from-red-500 to-amber-300 bg-clip-text">x</h1>'],
      jsx: ['<h1 style={{ WebkitBackgroundClip: "text" }}>x</h1>'],
    },
    spares: {
      styles: [".text { background-clip: padding-box }"],
      css: ["input:autofill { background-clip: text }", "h1 { background: url(text.png); background-clip: text }"],
      markup: ['<h1 class="bg-clip-padding text-xl">x</h1>'],
    },
  },
  "craft/hard-offset-shadow": {
    fires: {
      styles: [".a { box-shadow: 4px 4px 0 #000 }"],
      css: [".a { box-shadow: black -6px 6px }", ".a { box-shadow: .25rem .25rem var(--ink) }"],
      markup: ['<p class="shadow-[4px_4px_0_0_#000]">x</p>', '<p style="box-shadow: 3px 3px 0 red">x</p>'],
    },
    spares: {
      styles: [".a { margin: 0; box-shadow: 4px 4px 10px #000 }"],
      css: [
        ".a { box-shadow: 0 2px 0 #ddd }",
        ".a { box-shadow: inset 4px 4px 0 #000 }",
        ".a { box-shadow: 4px 4px var(--blur) #000 }",
        ".a { box-shadow: 4px 4px red, 8px 4px red, 8px 8px red }",
      ],
      markup: ['<p class="shadow-2xs ring-2">x</p>'],
    },
  },
  "craft/overused-font": {
    fires: {
      styles: ['body { font-family: "Inter", sans-serif }\nh1 { font-family: Arial }'],
      css: ["body { font: 400 1rem/1.5 system-ui, sans-serif }", "@theme { --font-sans: Inter Variable, serif }"],
      markup: [`<p class="font-['Inter']">x</p>`],
      jsx: ['<p style={{ fontFamily: "Arial" }}>x</p>'],
    },
    spares: {
      styles: ["body { font-family: Fraunces, Inter, system-ui }"],
      css: ["a { font-family: Interstate }", "@font-face { font-family: Inter }", "a { font: 1rem Arial Rounded }"],
      markup: ['<p class="font-sans font-bold">Inter</p>'],
    },
  },
  "craft/pill-overuse": {
    fires: { styles: [rules(6, "border-radius: 9999px")], markup: [boxes(5, "rounded-full px-3")] },
    spares: {
      styles: [rules(4, "border-radius: 9999px"), rules(5, "border-radius: 50%")],
      markup: [boxes(5, "size-10 rounded-full"), boxes(5, "h-1 rounded-full")],
    },
  },
  "craft/purple-blue-gradient": {
    fires: {
      styles: [".a { background: linear-gradient(135deg, #667eea 0%, #764ba2 100%) }"],
      css: [
        ".a { background: radial-gradient(Purple, Blue) }",
        ".a { background: linear-gradient(hsl(217 91% 60%), oklch(0.6 0.25 300deg)) }",
        ":root { --hero: linear-gradient(rgb(99 102 241), rgb(168, 85, 247), #ec4899) }",
      ],
      markup: [
        '<p class="bg-gradient-to-r from-purple-500 to-blue-500">x</p>',
        '<p class="bg-linear-45 from-sky-400 from-10% to-teal-400\n»dark:to-[#a855f7]/80">x</p>',
      ],
    },
    spares: {
      styles: [".a { color: purple; border-color: blue; background: linear-gradient(gold, red) }"],
      css: [
        ".a { background: linear-gradient(red, yellow, lime, cyan, blue, magenta) }",
        ".a { background: linear-gradient(var(--purple), var(--blue)) }",
        ".a { mask-image: linear-gradient(purple, blue) }",
        ".a { background: linear-gradient(#6366f1, #4338ca) }",
      ],
      markup: [
        '<p class="bg-linear-to-r from-slate-900 to-purple-900">x</p>',
        '<p class="bg-linear-to-r from-purple-500 to-red-500 dark:from-teal-500 dark:to-blue-500">x</p>',
      ],
    },
  },
  "craft/unjustified-gradient": {
    fires: {
      styles: [".a { background: linear-gradient(to right, gold, red) }\n.b { background: radial-gradient(tan, red) }"],
      css: [
        ".a { background: linear-gradient(#fff, #eee) }",
        ".a { background: linear-gradient(var(--from), var(--to)) }",
        ".a { background: linear-gradient(to right, red 0, blue 100%) }",
        ".a { background: radial-gradient(circle at 50% 50%, red, blue) }",
        ".a { background: radial-gradient(red, transparent) }",
      ],
      markup: [
        '<p class="bg-gradient-to-r from-red-500 to-orange-500">x</p>',
        '<p class="bg-linear-to-t from-brand to-accent">x</p>',
      ],
    },
    spares: {
      styles: [".a { background: linear-gradient(transparent, rgb(0 0 0 / 60%), #000) }"],
      css: [
        ".a { background: linear-gradient(red 50%, gold 50%) }",
        ".a { background: linear-gradient(red, red) }",
        ".a { background: linear-gradient(to top, var(--page), transparent) }",
        ".skeleton { background: linear-gradient(90deg, #eee, #ddd, #eee) }",
        ":root { --brand: linear-gradient(gold, red) }",
      ],
      markup: ['<p class="bg-linear-to-t from-black/60">x</p>'],
    },
  },
  "typography/aggressive-tracking": {
    fires: {
      styles: ["h1 { letter-spacing: -.065em }"],
      css: ["h1 { font-size: 2rem;\n»letter-spacing: -2px }"],
      markup: ['<h1 class="md:tracking-tighter">x</h1>', '<h1 class="-tracking-widest">x</h1>'],
      jsx: ["<h1 style={{ fontSize: 40, letterSpacing: -3 }}>x</h1>"],
    },
    spares: {
      styles: ["h1 { letter-spacing: -0.02em; margin: -0.05em }"],
      css: ["h1 { font-size: 4rem; letter-spacing: -0.1rem }", "h1 { letter-spacing: -2px }"],
      markup: ['<h1 class="tracking-tight">x</h1>', '<h1 class="tracking-wider">x</h1>'],
    },
  },
  "typography/oversized-display": {
    fires: {
      styles: ["h1 { font-size: 7.5rem }"],
      css: ["h1 { font: 700 120px/1 serif }", "h1 { font-size: clamp(8rem, 20vw, 12rem) }"],
      markup: ['<h1 class="text-9xl/none">x</h1>', '<h1 class="text-[length:10rem]">x</h1>'],
      jsx: ["<h1 style={{ fontSize: 128 }}>x</h1>"],
    },
    spares: {
      styles: ["h1 { font-size: clamp(2rem, 10vw, 9rem); width: 9rem }"],
      css: [
        "h1 { font-size: 1.7rem } h1 b { font-size: 9em }",
        "h1 { font-size: 9rem; @media (max-width: 600px) { font-size: 3rem } }",
        "blockquote::before { font-size: 10rem }",
      ],
      markup: ['<h1 class="text-5xl lg:text-9xl">x</h1>', '<p aria-hidden="true" class="text-9xl">x</p>'],
    },
  },
};
