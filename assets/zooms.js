// Each map's zoom is part of the link, as "tsne:x,y,times umap:…". It never reaches the server.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  // Browsers limit how often the address may change.
  const PAUSE_MS = 200;
  const DIGITS = 7;
  let zooms = new Map();
  // A link's zooms are for the maps that it brings, which may be still to come. Once the user has
  // changed something, a new map is another one, and starts whole.
  let areOfALink = false;
  let timer = null;

  function nameOf(map) {
    const pair = [...document.querySelectorAll("mc-linked-map")];
    if (pair.includes(map)) return `space-${pair.indexOf(map) + 1}`;
    return map.closest(".points")?.closest(".map").dataset.map;
  }

  function zoomsIn(link) {
    const entries = (new URLSearchParams(link).get("zoom") ?? "").split(" ").flatMap((entry) => {
      const [name, numbers = ""] = entry.split(":");
      const [x, y, by] = numbers.split(",").map(Number);
      return [x, y, by].every(Number.isFinite) && by > 0 ? [[name, { x, y, by }]] : [];
    });
    return new Map(entries);
  }

  function note(name, zoom) {
    if (zoom) zooms.set(name, zoom);
    else if (!zooms.delete(name)) return;
    clearTimeout(timer);
    timer = setTimeout(dash.zooms.write, PAUSE_MS);
  }

  dash.zooms = {
    text() {
      const short = (value) => Number(value.toPrecision(DIGITS));
      return [...zooms].map(([name, { x, y, by }]) => `${name}:${[x, y, by].map(short)}`).join(" ");
    },

    write() {
      clearTimeout(timer);
      if (!dash.view.now) return;
      const parts = location.search.split("&").filter((part) => !part.startsWith("zoom="));
      if (zooms.size) parts.push(new URLSearchParams({ zoom: dash.zooms.text() }));
      history.replaceState(history.state, "", parts.join("&"));
    },

    open(link) {
      [zooms, areOfALink] = [zoomsIn(link), true];
      document.dispatchEvent(new Event("link-opened"));
      for (const map of document.querySelectorAll(".points mc-map, mc-linked-map")) {
        map.setZoom(zooms.get(nameOf(map)) ?? null);
        map.drawSoon();
      }
    },

    release() {
      areOfALink = false;
    },
  };

  document.addEventListener("map-zoomed", ({ target }) => {
    const name = nameOf(target);
    if (name) note(name, target.zoom);
  });
  document.addEventListener("map-replaced", ({ target, detail: { isFirst } }) => {
    const name = nameOf(target);
    if (!name) return;
    // A tab that is opened later shows its map for the first time then.
    const isFirstOfItsTab = isFirst && !target.matches("mc-linked-map");
    if (areOfALink || isFirstOfItsTab) target.setZoom(zooms.get(name) ?? null);
    else note(name, null);
  });
})();
