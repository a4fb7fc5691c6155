export default {
  "form/autocomplete": {
    fires: {
      markup: [
        '<input type="email" />',
        '<input type="tel" autocomplete="" />',
        '<input type="password" />',
        '<input autocomplete="phone" />',
        '<input autocomplete="work photo" />',
      ],
    },
    spares: {
      markup: [
        '<input type="email" autocomplete="email" />',
        '<input type="tel" autocomplete="section-a Shipping work tel" />',
        '<input type="password" autocomplete="current-password webauthn" />',
        '<form autocomplete="off"><input type="password" /></form>',
        '<input type="email" readonly />',
        '<input type="search" />',
      ],
      jsx: ['<input type="email" autoComplete="email" />'],
      "jsx svelte astro": ['<input type="email" {...field} />', '<input type="email" autocomplete={purpose} />'],
    },
  },

  "ux/autofocus": {
    fires: { markup: ["<input\n»autofocus />"], jsx: ["<Input autoFocus />"] },
    spares: {
      markup: ["<dialog><input autofocus /></dialog>", "<input data-autofocus />"],
      jsx: ["<input autoFocus={false} />", "<input autoFocus={wide} />", "<p>{editing && <input autoFocus />}</p>"],
      "vue svelte astro": ["<Modal><input autofocus /></Modal>"],
    },
  },

  "ux/placeholder-only-control": {
    fires: {
      markup: [
        '<input placeholder="Name" />',
        '<textarea placeholder="Notes"></textarea>',
        '<label for="other">Other</label><input id="name" placeholder="Name" />',
      ],
      vue: ['<input :placeholder="t(name)">'],
    },
    spares: {
      markup: [
        '<label>Name <input placeholder="Ada" /></label>',
        '<label for="name">Name</label><input id="name" placeholder="Ada" />',
        '<input aria-label="Search" placeholder="Search" />',
      ],
      jsx: ['<label htmlFor="name">Name</label><input id="name" placeholder="Ada" />'],
      "jsx svelte astro": ['<input id={id} placeholder="Ada" />', '<input placeholder="Ada" {...field} />'],
      "jsx vue svelte astro": ['<Row label="Name"><input placeholder="Ada" /></Row>'],
    },
  },
};
