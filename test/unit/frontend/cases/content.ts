export default {
  "content/generic-action": {
    fires: {
      markup: [
        "<button>Submit</button>",
        '<a href="/plans"><b>Learn more</b> →</a>',
        '<input type="submit" value="Continue" />',
      ],
      "jsx vue svelte astro": ["<Button>Get started <ArrowIcon /></Button>"],
    },
    spares: {
      markup: [
        "<button>Submit claim</button>",
        "<h2>Get started</h2>",
        '<a href="/plans" aria-label="Learn more about plans">Learn more</a>',
        '<a href="/plans">Learn more<span class="sr-only"> about plans</span></a>',
      ],
      "jsx svelte astro": ["<button>Continue {step}</button>"],
    },
  },

  "content/generic-ai-copy": {
    fires: {
      markup: ["<p>\n»Lorem ipsum dolor</p>", "<h1>Unlock the power of data</h1>", '<img alt="Lorem ipsum" />'],
      jsx: ['const hero = { title: "Take your team to the next level" };'],
    },
    spares: {
      markup: [
        "<p>Unlock the door</p>",
        "<p>Enter your text here</p>",
        "<code>lorem ipsum</code>",
        '<p class="game-changer">Scores</p>',
      ],
      jsx: ["// lorem ipsum"],
    },
  },

  "content/loading-ellipsis": {
    fires: {
      markup: [
        "<p>Loading...</p>",
        "<p>Now loading...</p>",
        "<p>Saving your draft...</p>",
        '<input placeholder="Processing..." />',
      ],
      "jsx svelte astro": ['<button>{busy ? "Saving..." : "Save"}</button>'],
      vue: ['<script setup>status.value = "Uploading..."</script>'],
    },
    spares: {
      markup: [
        "<p>Loading…</p>",
        "<p>Loading&hellip;</p>",
        "<p>And so on...</p>",
        "<p>There was an error processing it...</p>",
        "<pre>Loading...</pre>",
      ],
      jsx: ['console.log("Loading...");', "const next = { loading, ...rest };"],
    },
  },

  "craft/emoji-chrome": {
    fires: {
      markup: ["<button>🚀 Launch</button>", '<nav><a href="/">\n»⚙️</a></nav>', '<span class="card-icon">🔒</span>'],
      "jsx vue svelte astro": ['<Feature icon="✨" />'],
      jsx: ['const links = [{ icon: "🏠", label: "Home" }];'],
    },
    spares: {
      markup: [
        "<p>Press the button 🎉</p>",
        "<button>© 2 ↔ #</button>",
        '<div class="emoji-picker"><button>👍</button></div>',
      ],
    },
  },

  "i18n/manual-plural": {
    fires: {
      "jsx svelte astro": ['<p>file{count === 1 ? "" : "s"}</p>', '<p>{n > 1 ? "replies" : "reply"}</p>'],
      jsx: ['const label = count === 1 ? "1 item" : `${count} items`;'],
      vue: ['<p>{{ rows.length !== 1 ? "boxes" : "box" }}</p>'],
      html: ['<script>label = `file${count == 1 ? "" : "s"}`;</script>'],
    },
    spares: {
      "jsx svelte astro": ['<p>{secure ? "https" : "http"}</p>', '<p>{count === 1 ? "first" : "later"}</p>'],
      vue: ['<p>{{ t("files", count) }}</p>'],
      html: ['<script>url = `http${secure ? "s" : ""}`;</script>'],
    },
  },
};
