export default {
  "media/animated-gif": {
    fires: {
      markup: ['<img src="/spinner.GIF?v=2" />'],
      styles: [".busy { background: url(spinner.gif) }"],
      jsx: ['import demo from "./demo.gif";', "<img src={`/${name}.gif`} />", 'const demo = "/demo.gif";'],
    },
    spares: {
      markup: [
        '<input type="file" accept=".gif" />',
        '<a href="demo.gif">demo.gif</a>',
        '<img src="/a.gift.png" />',
        '<img src="/spacer.gif" />',
      ],
      styles: [".icon.gif { background: url(gif.png) }"],
      jsx: ['const extension = ".gif";'],
    },
  },

  "media/image-dimensions": {
    fires: {
      markup: ['<img src="a.png" />', '<img src="a.png" width="40" />', '<img src="a.png" class="w-full h-auto" />'],
    },
    spares: {
      markup: [
        '<img src="a.png" width="40" height="30" />',
        '<img src="a.png" class="size-10" />',
        '<img src="a.png" class="w-full aspect-video" />',
        '<img src="a.png" class="absolute" />',
      ],
      "html svelte astro": ['<img src="a.png" class="hero" /><style>.hero { aspect-ratio: 2 }</style>'],
      "jsx svelte astro": ["<img {...image} />", "<img src={url} width={w} height={h} />"],
    },
  },

  "performance/layout-read": {
    fires: {
      jsx: [
        "function Tip({ anchor }) {\n»const box = anchor.getBoundingClientRect();\nreturn null; }",
        "function Tip() { useEffect(() => place(ref.current.getBoundingClientRect())); return null; }",
      ],
      vue: ["<p>{{ box.offsetWidth }}</p>"],
      svelte: ["<p>{box.scrollTop}</p>"],
      "html vue svelte astro": [
        "<script>function fit() { for (const row of rows) row.style.width = row.offsetHeight; }</script>",
        "<script>function measure() {\n»const width = box.offsetWidth;\nreturn width * box.offsetHeight; }</script>",
      ],
    },
    spares: {
      jsx: ["const Tip = ({ state }) => <p>{state.offsetTop}</p>;"],
      "html vue svelte astro": ["<script>for (const pane of panes) pane.scrollTop = 0;</script>"],
    },
  },
};
