// What the browser remembers. In a notebook's frame it may refuse, and then this page remembers.
(() => {
  window.dash_clientside ??= {};

  function storageOf(kind) {
    try {
      return window[kind];
    } catch {
      const held = new Map();
      return {
        getItem: (key) => held.get(key) ?? null,
        setItem: (key, value) => held.set(key, value),
        removeItem: (key) => held.delete(key),
      };
    }
  }

  window.dash_clientside.storage = storageOf("localStorage");
  // It outlasts a reload, but not the browser's tab.
  window.dash_clientside.tabStorage = storageOf("sessionStorage");
})();
