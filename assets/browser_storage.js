// What the browser remembers. In a notebook's frame it may refuse, and then this page remembers.
(() => {
  window.dash_clientside ??= {};
  try {
    window.dash_clientside.storage = localStorage;
  } catch {
    const held = new Map();
    window.dash_clientside.storage = {
      getItem: (key) => held.get(key) ?? null,
      setItem: (key, value) => held.set(key, value),
      removeItem: (key) => held.delete(key),
    };
  }
})();
