export default {
  "a11y/image-alt": {
    fires: {
      markup: [
        '<img src="a.png" />',
        '<p>\n»<img\n  src="a.png"\n  data-alt="A" />\n</p>',
        '<img src="a.png" alt=" " />',
        '<img src="a.png" aria-label="" />',
        '<img src="a.png" aria-hidden="false" />',
        '<img src="a.png" role="none" tabindex="0" />',
        '<input type="image" src="go.png" alt="" />',
        '<div role="img"></div>',
        '<svg role="img"><path /></svg>',
        '<img src="a.png" class="hidden md:block" />',
      ],
      html: ["<IMG SRC=a.png>"],
      "jsx svelte astro": ["<img src={url} />", '<div {...rest}><img src="a.png" /></div>'],
      vue: ['<img :src="url">'],
    },
    spares: {
      markup: [
        '<img src="a.png" alt="A chart" />',
        '<img src="a.png" alt="" />',
        '<img src="a.png" aria-label="A chart" />',
        '<img src="a.png" aria-labelledby="caption" />',
        '<img src="a.png" title="A chart" />',
        '<img src="a.png" role="presentation" />',
        '<div aria-hidden="true"><img src="a.png" /></div>',
        '<img src="count.png" hidden />',
        '<div role="img" aria-label="Two stars"><img src="star.png" /></div>',
        '<svg role="img"><title>A chart</title></svg>',
        '<input type="image" src="go.png" alt="Search" />',
      ],
      "html vue svelte astro": ['<!-- <img src="a.png"> -->', '<img src="count.png" style="display: none" />'],
      "jsx svelte astro": ["<img src={url} alt={name} />", "<img {...props} />", '<Img src="a.png" />'],
      jsx: ["const sample = '<img src=\"a.png\">';"],
      svelte: ["<img {src} {alt} />"],
      vue: ['<img :alt="name">', '<img v-bind="$attrs">'],
    },
  },

  "a11y/semantic-action": {
    fires: {
      html: [
        '<div onclick="save()">Save</div>',
        '<a onclick="save()">Save</a>',
        '<li onclick="pick(1)"><b>One</b></li>',
        '<div role="button" onclick="save()">Save</div>',
        '<div role="button" tabindex="0" onclick="save()">Save</div>',
        '<div onclick="save()" onkeydown="save()">Save</div>',
        '<div role="tab" onclick="show(1)">One</div>',
        '<div onclick="browse()">Upload <input type="file" hidden></div>',
      ],
      jsx: [
        "<div onClick={save}>Save</div>",
        "<div onClick={() => {}}>Save</div>",
        "<span onClick={() => pick(item)}>{item.name}</span>",
        "<div className={cn({ active })} onClick={pick}>One</div>",
        "<b onClick={() => edit(id)}>A</b><Button onClick={() => edit(other)} />",
        "<div onClick={remove}><TrashIcon /></div>",
        "<div onClick={sort}><Trans>Created</Trans><Badge>New</Badge></div>",
        'import { Trash2 } from "lucide-react";\n»const Remove = () => <div onClick={remove}><Trash2 /></div>;',
        "<div onClick={remove}><Trash size={16} /></div>",
        "<div onClick={(event) => { event.stopPropagation(); save(); }}>Save</div>",
        "<>{wide ? <button onClick={save}>Save</button> : <div onClick={save}>Save</div>}</>",
      ],
      vue: ['<div @click="save">Save</div>', '<span v-on:click.stop="open = true">{{ name }}</span>'],
      svelte: ["<div on:click={save}>Save</div>", "<span onclick={save}>{name}</span>"],
      astro: ['<div onclick="save()">Save</div>'],
    },
    spares: {
      "html astro": [
        '<button onclick="save()">Save</button>',
        '<a href="/next" onclick="track()">Next</a>',
        '<div role="button" tabindex="0" onclick="save()" onkeydown="press(event)">Save</div>',
        '<ul role="listbox"><li role="option" onclick="pick(1)">One</li></ul>',
        '<div role="presentation" onclick="dismiss()"></div>',
        '<div aria-hidden="true" onclick="dismiss()"></div>',
        '<div class="modal-backdrop" onclick="dismiss()"></div>',
        '<div class="fixed inset-0" onclick="dismiss()"></div>',
        '<div class="absolute top-0 bottom-0 left-0 right-0" onclick="dismiss()"></div>',
        '<div role="tab" tabindex="0" onclick="show(1)">One</div>',
        '<div role="menuitem" id="cut" onclick="cut()">Cut</div>',
        '<ul onclick="pick(event)"><li><button>One</button></li></ul>',
        '<div onclick="pick(event)"><button>One</button></div>',
        '<label><span onclick="track()">Name</span></label>',
        '<div tabindex="-1" onclick="pick(1)">One</div>',
        '<div onclick="clear()"><kbd>esc</kbd> to clear</div>',
        '<span onclick="open()" ontouchstart="drag()"></span>',
        '<div contenteditable onclick="place()"></div>',
        '<div onclick="event.stopPropagation()">Text</div>',
      ],
      jsx: [
        "<div onClick={save} {...buttonProps}>Save</div>",
        "<div onClick={save} role={role}>Save</div>",
        "<div onClick={close}>{children}</div>",
        "<div onClick={close}><Menu /></div>",
        "<div onClick={close}><Text><a href={url}>Help</a></Text></div>",
        "<div onClick={(event) => event.stopPropagation()}>Text</div>",
        "<div onKeyDown={move}><div tabIndex={0} onClick={pick}>One</div></div>",
        "<p><span onClick={toggle}>Details</span><button onClick={toggle}>Show</button></p>",
        "<input onKeyDown={move} /><div className={cn({ active })} onClick={pick}>One</div>",
        "<b onClick={() => edit(id)}>A</b><ButtonPlain onClick={() => { edit(id); hide(); }} />",
        "<Card onClick={open}>One</Card>",
      ],
      vue: [
        "<div @click.stop>Text</div>",
        '<div ref="editor" @click="suggest" @focusin="open = true" />',
        '<div @click.self="close">Text</div>',
        '<div @click="close"><slot /></div>',
      ],
      svelte: [
        "<div on:click|stopPropagation>Text</div>",
        "<div onclick={close}>{@render children()}</div>",
        "<div onclick={follow}>{@html page}</div>",
      ],
    },
  },

  "a11y/heading-order": {
    fires: {
      markup: [
        "<h1>A</h1>\n»<h3>B</h3>\n<h4>C</h4>",
        "<h2>A</h2><section><p>Text</p>\n»<h4>B</h4></section>",
        '<h1>A</h1>\n»<div role="heading" aria-level="3">B</div>',
      ],
      "jsx svelte astro": [
        "<h1>{title}</h1><p>{lead} <Link /></p><div>{price}</div>\n»<h3>B</h3>",
        "<h1>A</h1><Button>Buy</Button>\n»<h3>B</h3>",
        "<Layout><h1>A</h1><StarIcon />\n»<h3>B</h3></Layout>",
      ],
      "jsx astro": [
        "<h1>A</h1>{items.map((item) =>\n»<h3>{item}</h3>)}",
        "<h1>A</h1>{wide ? <h2>B</h2> :\n»<h3>B</h3>}",
      ],
      vue: ['<h1 v-if="named">A</h1>\n»<h3>B</h3>'],
      svelte: ["<h1>A</h1>{#each items as item}\n»<h3>{item}</h3>{/each}"],
    },
    spares: {
      markup: [
        "<h1>A</h1><h2>B</h2><h3>C</h3><h1>D</h1>",
        "<h3>A card starts at any level</h3>",
        '<h1>A</h1><h3 aria-level="2">B</h3>',
        '<h1>A</h1><h4 role="presentation">B</h4>',
        "<h1>A</h1><site-section></site-section><h3>B</h3>",
        "<h1>A</h1><dialog><h3>B</h3></dialog>",
      ],
      "jsx vue svelte astro": [
        "<h1>A</h1><Section /><h3>B</h3>",
        "<h1>A</h1><Section><h3>B</h3></Section>",
        "<h1>A</h1><Link><h2>B</h2></Link><h3>C</h3>",
        "<Hero><h1>A</h1></Hero><h3>B</h3>",
      ],
      "jsx astro": ["<div>{big ? <h1>A</h1> : <h3>A</h3>}</div>", "<h1>A</h1>{more && <h2>B</h2>}<h3>C</h3>"],
      jsx: ["const Page = () => <h1>A</h1>;\nconst Card = () => <h3>B</h3>;", "<h1>A</h1>{children}<h3>B</h3>"],
      vue: ['<h1 v-if="big">A</h1><h3 v-else>A</h3>', '<h1 v-if="size > 2">A</h1><h3 v-if="size <= 2">A</h3>'],
      "vue svelte astro": ["<h1>A</h1><div><slot /></div><h3>B</h3>"],
      svelte: ["{#if big}<h1>A</h1>{:else}<h3>A</h3>{/if}", "<h1>A</h1>{#snippet card()}<h3>B</h3>{/snippet}"],
    },
  },

  "a11y/media-autoplay": {
    fires: {
      markup: [
        '<video src="a.mp4" autoplay></video>',
        '<video src="a.mp4#t=8,20" autoplay></video><button>Buy</button>',
        '<audio autoplay id="tune"><source src="a.mp3" /></audio>',
      ],
      jsx: ["<video src={url} autoPlay muted={false} />"],
      "svelte astro": ["<video src={url} autoplay muted={false}></video>"],
      vue: ['<video :src="url" autoplay :muted="false" />'],
    },
    spares: {
      markup: [
        '<video src="a.mp4" autoplay muted></video>',
        '<audio src="a.mp3" autoplay controls></audio>',
        '<video src="a.mp4"></video>',
        '<video src="a.mp4#t=8,10" autoplay></video>',
        '<video src="a.mp4" autoplay></video><button>Mute</button>',
        '<video id="camera" autoplay></video>',
      ],
      "jsx svelte astro": [
        "<video src={url} autoplay={false}></video>",
        "<video src={url} autoplay={wanted}></video>",
        "<video src={url} autoplay muted={quiet}></video>",
        "<video autoplay {...props}></video>",
        "<Carousel autoplay />",
      ],
      vue: ['<video :src="url" autoplay :muted="quiet" />'],
    },
  },

  "a11y/positive-tabindex": {
    fires: {
      markup: ['<input\n»tabindex="1" />', '<div tabindex="+12">A</div>'],
      jsx: ["<a tabIndex={2} />", "<IconButton tabIndex={2} />"],
      "svelte astro": ["<input tabindex={2} />"],
      vue: ['<input :tabindex="2">'],
    },
    spares: {
      markup: ['<div tabindex="0">A</div>', '<div tabindex="-1">A</div>', '<div data-tabindex="1">A</div>'],
      "jsx svelte astro": ["<input tabindex={order} />", "<Tabs tabIndex={2} />"],
      vue: ['<input :tabindex="active ? 0 : -1">'],
    },
  },

  "a11y/viewport-zoom": {
    fires: {
      markup: [
        '<meta name="viewport"\n»content="width=device-width, user-scalable=no" />',
        '<meta name="Viewport" content="user-scalable = 0" />',
        '<meta name="viewport" content="initial-scale=1; maximum-scale=1.0" />',
        '<meta name="viewport" content="maximum-scale=1.5" />',
      ],
      vue: ['<script setup>useHead({ meta: [{ name: "viewport", content: "user-scalable=no" }] })</script>'],
    },
    spares: {
      markup: [
        '<meta name="viewport" content="width=device-width, initial-scale=1, minimum-scale=1" />',
        '<meta name="viewport" content="user-scalable=yes, maximum-scale=10" />',
        '<meta name="viewport" content="maximum-scale=-1" />',
        '<meta name="description" content="user-scalable=no" />',
        "<p>Never write user-scalable=no.</p>",
      ],
      jsx: ['const tip = { content: "Never write user-scalable=no" };', '<meta name="viewport" content={viewport} />'],
    },
  },

  "a11y/paste-blocked": {
    fires: {
      "html astro": ['<input onpaste="return false">', '<input onpaste="event.preventDefault()">'],
      html: ['<script>field.addEventListener("paste", (event) => event.preventDefault());</script>'],
      jsx: [
        "<input onPaste={(event) => event.preventDefault()} />",
        "const refuse = (event) => { event.preventDefault(); };\n»const Field = () => <Input onPaste={refuse} />;",
      ],
      vue: ["<input @paste.prevent>"],
      svelte: ["<input on:paste|preventDefault />", "<input onpaste={(event) => event.preventDefault()} />"],
    },
    spares: {
      "html astro": ['<input onpaste="track()" oncopy="return false">', '<input readonly onpaste="return false">'],
      "jsx svelte": [
        '<input onpaste={(event) => { event.preventDefault(); code = event.clipboardData.getData("text"); }} />',
        "<input onpaste={(event) => { if (full) event.preventDefault(); }} />",
        "<form onsubmit={(event) => event.preventDefault()}><input onpaste={track} /></form>",
      ],
      vue: ['<input @paste.prevent="insertPlainText">'],
    },
  },

  "a11y/dynamic-announcement": {
    fires: {
      markup: [
        '<div class="toast">\n<p class="toast-message">Saved</p></div>',
        '<p id="formError"></p>',
        '<div class="toast-success">Saved</div>',
        '<p class="validation-message">Required</p>',
      ],
      "jsx astro": ["<form>{error && <p>{error.message}</p>}</form>"],
      vue: ['<form><p v-if="invalid" class="error-message">Enter a date</p></form>'],
      svelte: ["<form>{#if errors.email}<p>{errors.email}</p>{/if}</form>"],
    },
    spares: {
      markup: [
        '<div class="toast" role="status">Saved</div>',
        '<div aria-live="polite"><div class="toast">Saved</div></div>',
        '<input aria-describedby="why" /><p id="why" class="field-error"></p>',
        '<p class="error-message">This page does not exist.</p>',
        '<div class="toaster-oven">A toast recipe</div>',
      ],
      "jsx astro": ['<form>{error && <p role="alert">{error}</p>}</form>', "<Alert>{error && <p>{error}</p>}</Alert>"],
      "jsx vue svelte astro": ['<Toast class="toast" />'],
    },
  },
};
