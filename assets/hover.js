// Rings the row under the pointer on every map, and says which it is.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  // As in app/server/row_details.py.
  const ROWS_PER_BLOCK = 2000;
  const MOST_BLOCKS = 50;
  const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });
  const blocks = new Map();
  let latest = null;
  let isAsking = false;

  const keyOf = (colours, row) => [colours.key, colours.column, Math.floor(row / ROWS_PER_BLOCK)];

  // One block at a time: a pointer crosses thousands on a large map.
  async function fetchBlock(key) {
    isAsking = true;
    const [, column, block] = key;
    const answer = await fetch("_rows", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ reference: dash.view.now.reference, column, block }),
    }).catch(() => null);
    const found = answer?.ok ? await answer.json().catch(() => null) : null;
    isAsking = false;
    if (found?.key !== key[0]) return;
    if (blocks.size >= MOST_BLOCKS) blocks.clear();
    blocks.set(JSON.stringify(key), found);
    showTip();
  }

  function showTip() {
    const [{ row, map, place, mouse }, { colours }] = [latest, dash.maps];
    tip.hidden = true;
    if (row === null || !mouse || !colours || !map.scene) return;
    const block = blocks.get(JSON.stringify(keyOf(colours, row)));
    if (!block) return isAsking || fetchBlock(keyOf(colours, row));
    const at = row % ROWS_PER_BLOCK;
    const hasValue = block.values && !map.hasOwnColours;
    const value = hasValue && `${colours.column}: ${block.values[at] || "(blank)"}`;
    tip.textContent = [block.ids[at], value, ...map.scene.wordsOn(place)]
      .filter(Boolean)
      .join("\n");
    tip.hidden = false;
    document.body.append(tip);
    tip.style.left = `${Math.min(mouse.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${mouse.clientY + 16}px`;
    if (colours.has) dash.rows.fillTip(tip, mouse, block.positions[at], colours.has);
  }

  function hover(row, details) {
    if (row === null && latest?.row === null) return;
    for (const map of document.querySelectorAll(".map-view[data-tool]")) {
      map.ringAt(row === null || !map.placeOf ? row : map.placeOf(row));
    }
    latest = { row, ...details };
    showTip();
  }

  document.addEventListener("map-hover", ({ target: map, detail: { place, mouse } }) => {
    hover(place === null ? null : (map.rows?.[place] ?? place), { map, place, mouse });
  });
  document.addEventListener("pointerover", ({ target }) => {
    if (target.matches(".map-view > canvas")) return;
    const named = target.closest("[data-row]");
    hover(named ? Number(named.dataset.row) : null);
  });
})();
