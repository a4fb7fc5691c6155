const SLIDE = "@keyframes enter { from { transform: translateY(1rem) } }";

export default {
  "motion/bounce-easing": {
    fires: {
      styles: [".a { transition: scale 1s cubic-bezier(.34, 1.56, .64, 1) }"],
      css: [
        ".a { animation-timing-function: cubic-bezier(0.68, -0.55, 0.27, 1) }",
        ".a { transition-timing-function: linear(0, 1.3 60%, 1) }",
        ".a { animation: bounceIn 1s }",
      ],
      markup: ['<p class="animate-bounce">x</p>', '<p class="ease-[cubic-bezier(0.3,1.8,0.6,1)]">x</p>'],
      jsx: ['gsap.to(box, { ease: "elastic.out(1, 0.3)" });', "const x = useSpring(0);"],
      "vue svelte": ["<script>const size = spring(10);</script>"],
    },
    spares: {
      styles: [".bounce-rate { transition: opacity 1s cubic-bezier(0.68, 0, 0.3, 1) }"],
      css: [".a { transition: opacity var(--debounce) }", ".typing span { animation: bounce 1s infinite }"],
      markup: ['<p class="ease-out">Bounce rate</p>'],
      jsx: ['debounce(save); gsap.to(box, { ease: "power2.out" });', "useSpring(0, { bounce: 0 });"],
    },
  },
  "motion/infinite-animation": {
    fires: {
      styles: [".badge { animation: pulse 2s infinite }"],
      css: [
        ".a { animation-name: float;\n»animation-iteration-count: infinite }",
        ".logo { animation: spin 9s linear infinite }",
      ],
      markup: ['<p class="animate-ping cursor-pointer">New</p>', '<p class="animate-pulse">Sale</p>'],
      jsx: ['<p style={{ animation: "float 3s infinite" }}>x</p>'],
    },
    spares: {
      styles: [".spinner { animation: turn 1s infinite }", ".infinite-list { animation: enter 1s }"],
      css: [
        ".a { animation-name: shimmer; animation-iteration-count: infinite }",
        ".a:hover { animation: wiggle 1s infinite }",
        ".reply__cursor { animation: blink 1s infinite }",
        ".a { animation: marquee 9s infinite } .paused .a { animation-play-state: paused }",
      ],
      markup: [
        '<i class="animate-spin"></i>',
        '<div class="animate-pulse"><div class="h-4"></div></div>',
        '<p aria-busy="true"><i class="animate-ping"></i></p>',
      ],
    },
  },
  "motion/layout-properties": {
    fires: {
      styles: [".a { transition: opacity 1s, max-height .3s ease }"],
      css: [
        "@keyframes grow {\n»from { width: 0 }\nto { width: 100% } }",
        ".a { transition: all 1s }\n.b { transition: all 1s }",
      ],
      scss: [".a { transition: margin-left $slow }"],
      markup: ['<p class="transition-[width,opacity]">x</p>'],
      jsx: ['<p style={{ transitionProperty: "left" }}>x</p>'],
    },
    spares: {
      styles: [".a { width: 1px; transition: transform 1s, stroke-width 1s, border-top-color 1s }"],
      css: [
        ".a { transition: height 0s 1s }",
        ".progress { transition: width 1s }",
        ".a { transition: all 1s } .a:hover { color: red }",
        ".a { transition: 1s; transition-property: color }",
        "@keyframes a { from { top: 0; opacity: 0 } to { top: 0 } }",
      ],
      markup: ['<p class="w-4 transition">x</p>'],
    },
  },
  "motion/reduced-motion": {
    fires: {
      styles: [`${SLIDE}\n».a { animation: enter 1s }\n.b { transition: transform 1s }`],
      css: [
        ".a { transition: all 1s } .a:hover { scale: 1.1 }",
        "/* prefers-reduced-motion */ .a { animation: b 1s }",
        ".a { transition: all 1s }",
        ".a { animation: fade-up 1s }",
      ],
      markup: [
        '<p class="transition hover:-translate-y-1">x</p>',
        '<p class="transition-transform">x</p>',
        '<p class="animate-in zoom-in-90">x</p>',
      ],
    },
    spares: {
      styles: [
        ".a { transition: color 1s, opacity 1s }",
        ".a { transition: transform 1s } @media (prefers-reduced-motion: reduce) { .a { transition: none } }",
      ],
      css: [
        ".a { animation: enter 1s } @keyframes enter { from { opacity: 0 } }",
        ".loader { animation: turn 1s infinite }",
        ".a { transition: all 1s } .a:hover { color: red }",
        ".a { animation: none; transition: none }",
        ".a { transition: transform 1s } .a:hover { transform: rotate(90deg) }",
      ],
      scss: [".a { transition: transform 1s; @include reduced-motion }"],
      markup: [
        '<p class="transition hover:bg-red-500">x</p>',
        '<p class="motion-safe:animate-bounce">x</p>',
        '<p class="animate-in fade-in">x</p>',
        '<p class="animate-pulse">x</p>',
        '<p class="animate-bounce motion-reduce:animate-none">x</p>',
      ],
      jsx: ['const still = useReducedMotion(); const view = <p className="animate-bounce" />;'],
    },
  },
  "motion/transition-all": {
    fires: {
      styles: [".a { color: red;\n»transition: all .2s ease }"],
      css: [".a { transition: .2s cubic-bezier(0, 0, 1, 1) }", ".a { TRANSITION-PROPERTY: ALL !important }"],
      scss: [".a { &:hover { @apply p-2\n»transition-all; } }"],
      markup: ['<p class="!transition-all">x</p>', '<p style="transition: all 1s">x</p>'],
    },
    spares: {
      styles: [".a { /* transition: all 1s; */ transition: color 1s allow-discrete }"],
      css: [".a { transition: .2s; transition-property: color }", ".a { transition: var(--what) .2s }"],
      "scss less": [".a {\n// transition: all 1s;\n}"],
      scss: [".a { transition: #{$what} .2s }"],
      markup: ['<p class="transition-colors">transition-all</p>'],
    },
  },
};
