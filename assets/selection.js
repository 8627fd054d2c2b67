// The selected rows, which every map of the page shares. app/state/selection.py reads them.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const { bytesIn, among, countOf } = window.mapArrays;
  // More than this travel as one bit for each row of the data.
  const MOST_LISTED = 1000;
  let opened = null;
  let stored = null;

  function bitsOf(mask) {
    const bytes = new Uint8Array(Math.ceil(mask.length / 8));
    for (let row = 0; row < mask.length; row++) bytes[row >> 3] |= mask[row] << (row & 7);
    const letters = [];
    for (let n = 0; n < bytes.length; n += 4096) {
      letters.push(String.fromCharCode.apply(null, bytes.subarray(n, n + 4096)));
    }
    return btoa(letters.join(""));
  }

  function listOf(mask) {
    const rows = [];
    for (let row = mask.indexOf(1); row >= 0; row = mask.indexOf(1, row + 1)) rows.push(row);
    return rows;
  }

  function maskOf({ rows = [], bits }) {
    const mask = new Uint8Array(opened.rows);
    for (const row of rows) mask[row] = 1;
    if (!bits) return mask;
    const bytes = bytesIn(bits);
    for (let row = 0; row < mask.length; row++) mask[row] = (bytes[row >> 3] >> (row & 7)) & 1;
    return mask;
  }

  function show(mask, count) {
    const row = count === 1 ? mask.indexOf(1) : null;
    Object.assign(dash.selection, { mask: count ? mask : null, row });
    document.documentElement.toggleAttribute("data-selected", count > 0);
    const rows = { 0: "all rows", 1: "this row" }[count] ?? `${count.toLocaleString("en")} rows`;
    dash.set_props("download-rows", { children: `Download ${rows}` });
    dash.set_props("clear-selection", { disabled: !count });
    document.dispatchEvent(new Event("selected"));
  }

  // From a byte for each row.
  function choose(mask, isAdded = false) {
    if (mask.length !== opened?.rows) return;
    const before = isAdded && dash.selection.mask;
    if (before) for (let row = 0; row < mask.length; row++) mask[row] |= before[row];
    const count = countOf(mask);
    show(mask, count);
    // Until the view has it.
    document.documentElement.toggleAttribute("data-selecting", true);
    // The maps are drawn first, as the server may be working on these same cores.
    const { key } = opened;
    requestAnimationFrame(() => setTimeout(() => store(key, mask, count)));
  }

  function store(key, mask, count) {
    if (key !== opened.key) return;
    stored = { key, ...(count > MOST_LISTED ? { bits: bitsOf(mask) } : { rows: listOf(mask) }) };
    document.documentElement.toggleAttribute("data-selecting", true);
    dash.edits.noteSelection();
    dash.set_props("selection", { data: stored });
    dash.set_props("search-answer", { children: "" });
    dash.set_props("search", { value: "" });
  }

  const chooseRows = (rows, isAdded) => opened && choose(maskOf({ rows }), isAdded);

  dash.selection = {
    // A byte for each row, or null while none is selected.
    mask: null,
    // The row, while only one is.
    row: null,
    choose,
    chooseRows,
    // For an edit, which may change the rows.
    held: () => stored && { reference: opened.reference, selection: stored },

    // A slow search must not undo what was selected since, which empties its box.
    takeFound(found) {
      if (!found || (found.search ?? "") !== document.getElementById("search").value) return;
      dash.set_props("search-answer", { children: found.answer });
      if (!found.selection) return;
      document.documentElement.toggleAttribute("data-selecting", true);
      dash.set_props("selection", { data: found.selection });
    },

    follow(now, selection) {
      const isKnown =
        now?.key === opened?.key && JSON.stringify(selection) === JSON.stringify(stored);
      if (opened && now.key !== opened.key) dash.polling.forgetRows();
      [opened, stored] = [now, selection];
      dash.selection.key = opened?.key;
      if (isKnown || !opened) return;
      const mask = maskOf(selection?.key === opened.key ? selection : {});
      show(mask, countOf(mask));
    },
  };

  document.addEventListener("map-click", ({ target, detail: { place, mouse } }) => {
    if (place !== null) chooseRows([target.rows?.[place] ?? place], mouse.shiftKey);
  });
  document.addEventListener("map-lasso", ({ target, detail: { inside, mouse } }) => {
    choose(target.byRow?.(inside) ?? inside, mouse.shiftKey);
  });
  document.addEventListener("map-clear", () => chooseRows([]));
  document.addEventListener("click", ({ target, shiftKey }) => {
    const button = target.closest("[data-row], [data-code], [data-rows]");
    const { row, code, rows } = button?.dataset ?? {};
    if (row) chooseRows([Number(row)], shiftKey);
    if (rows !== undefined) chooseRows(button.payload, shiftKey);
    if (code && dash.maps.colours) choose(among(dash.maps.colours.codes, [Number(code)]), shiftKey);
    if (target.closest("#clear-selection, [data-unselect]")) chooseRows([]);
  });
  document.addEventListener(
    "keydown",
    ({ key, target }) => {
      // Escape then closes a menu, or ends the presentation.
      const isBusy = document.querySelector(":popover-open, .presenting, .fold[open]");
      const isTyping = target.closest("input, textarea, [role=dialog], [role=listbox]");
      if (key === "Escape" && !isTyping && !isBusy) chooseRows([]);
    },
    true,
  );
})();
