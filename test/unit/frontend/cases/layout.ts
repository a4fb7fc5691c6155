export default {
  "i18n/physical-properties": {
    fires: {
      styles: [".a { margin-inline: 0;\n»padding-left: 1rem;\nborder-right: 1px solid }"],
      scss: [".a { margin: {\n»left: $gap } }"],
      markup: ['<p class="sm:-ml-2">x</p>', '<p class="border-l">x</p>'],
      jsx: ["<p style={{ marginRight: 8 }}>x</p>"],
    },
    spares: {
      styles: [".a { margin-left: auto; margin-right: auto; padding-inline-start: 1rem }"],
      css: [
        "ul { padding-left: 0 }",
        ".a { padding-left: var(--a); padding-right: var(--b) }",
        '.a { margin-left: 1rem } [dir="rtl"] .a { margin-right: 1rem }',
        ".a { left: 50%; margin-left: -2rem }",
      ],
      markup: ['<p class="ms-2 px-4 border-lime-500 placeholder">x</p>', '<p class="ltr:ml-2 rtl:mr-2">x</p>'],
    },
  },
  "performance/font-display": {
    fires: {
      styles: [
        "@font-face { font-family: A; src: url(a.woff2); font-display: swap }\n»@font-face {\nsrc: url(b.woff2) }",
      ],
    },
    spares: {
      styles: ["@font-face { font-family: A; src: url(a.woff2); font-display: optional }"],
      css: [
        '@font-face { font-family: A; src: local("Arial") }',
        '@font-face { src: url("data:font/woff2;base64,AA") }',
      ],
      scss: ["@font-face { src: url(a.woff2); @include display }"],
    },
  },
  "responsive/fixed-content-width": {
    fires: {
      styles: [".page { max-width: 900px }\n».wide { width: 1200px }"],
      css: [".a { min-width: 60rem; max-width: 100% }", "@media (min-width: 320px) { .a { width: 800px } }"],
      markup: ['<main class="w-[960px]">x</main>', '<main class="w-6xl">x</main>', '<p style="width:900px">x</p>'],
      jsx: ["<main style={{ width: 1024 }}>x</main>"],
    },
    spares: {
      styles: [".a { max-width: 900px; width: 799px }", "@media (min-width: 1000px) { .a { width: 960px } }"],
      css: [
        ".a { width: 960px; max-width: 100% }",
        ".a { width: min(960px, 100%) }",
        ".a { width: 960px } @media (width < 1000px) { .a { width: auto } }",
        "@media (64em <= width) { .a { width: 960px } }",
        "@media print { .a { width: 960px } }",
      ],
      scss: ["$width: 900px; .a { width: $width; @include from(lg) { width: 900px } }"],
      markup: [
        '<main class="max-w-6xl lg:w-[960px]">x</main>',
        '<div class="overflow-x-auto"><div class="min-w-[900px]">x</div></div>',
      ],
    },
  },
  "responsive/legacy-viewport-height": {
    fires: {
      styles: [".a { height: 100dvh }\n».b { min-height: calc(100vh - 4rem) }"],
      css: [".a { height: 100dvh;\n»height: 100vh }"],
      markup: ['<main class="min-h-screen">x</main>'],
      jsx: ['<main style={{ height: "100vh" }}>x</main>'],
    },
    spares: {
      styles: [".a { height: 100vh; height: 100dvh }"],
      css: [
        ".a { height: 100vh } @supports (height: 100svh) { .a { height: 100svh } }",
        "@media (min-width: 60rem) { .a { height: 100vh } }",
        ".a { top: -100vh; height: 1100vh }",
        ".backdrop { position: fixed; height: 100vh }",
      ],
      markup: ['<main class="h-dvh h-screen">x</main>', '<main class="lg:h-screen">x</main>'],
    },
  },
  "responsive/overflow-mask": {
    fires: {
      styles: ["html,\nbody {\n»overflow-x: hidden }"],
      css: [":root { overflow: clip auto }"],
      svelte: ["<style>:global(body) { overflow-x: hidden }</style>"],
      "html jsx astro": ['<body class="overflow-x-hidden">x</body>'],
    },
    spares: {
      styles: ["body { margin: 0 } .card-body, tbody, body .carousel { overflow-x: hidden }"],
      css: ["body { overflow: hidden }", "body.menu-open, body:has(dialog[open]) { overflow-x: hidden }"],
      markup: ['<div class="body overflow-x-hidden">x</div>'],
    },
  },
  "responsive/safe-area": {
    fires: {
      styles: ["nav { position: fixed;\n»bottom: 0 }"],
      css: ["nav { position: fixed; inset: auto 0 0 }"],
      markup: ['<nav class="fixed inset-x-0 bottom-0 md:hidden">x</nav>'],
      jsx: ['<nav style={{ position: "fixed", bottom: 0 }}>x</nav>'],
    },
    spares: {
      styles: ["nav { position: fixed; bottom: 0; padding-bottom: env(safe-area-inset-bottom) }"],
      css: [
        ".a { position: fixed; top: 0 } .b { position: absolute; bottom: 0 }",
        ".a { position: fixed; inset: 0 }",
        ".a { position: fixed; bottom: 2rem; margin-bottom: 0 }",
      ],
      markup: [
        '<nav class="fixed bottom-0 pb-[env(safe-area-inset-bottom)]">x</nav>',
        '<nav class="fixed bottom-0 pb-safe">x</nav>',
        '<nav class="bottom-0 lg:fixed">x</nav>',
      ],
      jsx: ['<nav className={on ? "fixed top-auto" : "absolute bottom-0"}>x</nav>'],
    },
  },
  "touch/small-target": {
    fires: {
      styles: [".icon-button {\n»width: 24px;\nheight: 1.5rem }"],
      markup: ['<button class="size-8">x</button>', '<a href="/" class="h-6 w-6 md:size-12">x</a>'],
      jsx: ["<button style={{ width: 20, height: 20 }}>x</button>"],
      "html svelte astro": ['<button class="close">x</button>\n»<style>.close { width: 20px; height: 20px }</style>'],
    },
    spares: {
      styles: ["button svg, .button-icon, button::before { width: 16px; height: 16px }"],
      css: [
        "button { width: 24px; height: 24px; @media (pointer: coarse) { width: 44px; height: 44px } }",
        'button { width: 24px; height: 24px } button::after { content: ""; inset: -10px }',
        "a { width: 24px; height: 24px; padding: 10px }",
      ],
      markup: [
        '<button class="p-3"><svg class="size-6"></svg></button>',
        '<button class="size-11 md:size-8">x</button>',
        '<button class="size-8 min-h-11 min-w-11">x</button>',
        '<button class="h-8 px-4 *:size-4 [&_svg]:size-4">x</button>',
        '<button class="size-6 after:absolute after:-inset-3">x</button>',
      ],
    },
  },
  "ux/dialog-overscroll": {
    fires: {
      styles: [".modal { max-height: 80dvh;\n»overflow-y: auto }", "dialog { padding: 1rem }"],
      markup: [
        "<dialog>x</dialog>",
        '<dialog class="p-4">x</dialog>',
        '<div role="dialog">x</div>',
        '<div role="dialog">\n»<div class="overflow-y-auto">x</div></div>',
      ],
    },
    spares: {
      styles: [
        "dialog { overflow: auto; overscroll-behavior: contain }",
        ".modal { overflow: hidden }",
        "dialog::backdrop { opacity: 0 }",
      ],
      markup: ['<dialog class="overflow-auto overscroll-contain">x</dialog>', '<div class="overflow-auto">x</div>'],
      jsx: ["<dialog className={styles.box}>x</dialog>", 'import "./box.css"; const view = <dialog />;'],
    },
  },
};
