// Puts each of the page's large maps together from the parts that polls bring.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const { taken, byPoint, errorsInWords } = window.mapArrays;
  // By name: "colours", "penalties", "measures", "lines", and "points-" or "frame-" and a panel's.
  const parts = {};
  const plainPaints = new WeakMap();
  let isCloseUp = false;

  function viewIn(holder, isInteractive) {
    const view = holder.querySelector("mc-map") ?? document.createElement("mc-map");
    return view.isConnected ? view : holder.appendChild(Object.assign(view, { isInteractive }));
  }

  function unscored(overlay, rows) {
    if (plainPaints.get(overlay)?.codes.length !== rows) {
      plainPaints.set(overlay, { codes: new Uint8Array(rows), palette: [overlay.unscored] });
    }
    return plainPaints.get(overlay);
  }

  // Around the row and its nearest on this map. Lines to missing neighbours may leave the view.
  function closeIn(view, marks) {
    const [x, y] = marks.at(-1).xy;
    const near = marks.filter(({ name }) => name === "true" || name === "false");
    const gaps = near.flatMap(({ xy }) =>
      Array.from({ length: xy.length / 2 }, (_, n) => Math.hypot(xy[2 * n] - x, xy[2 * n + 1] - y)),
    );
    view.closeIn(x, y, 2.2 * Math.max(0, ...gaps) || 1);
  }

  function draw(name) {
    const [points, { colours }] = [parts[`points-${name}`], dash.maps];
    const view = viewIn(document.getElementById(`map-${name}`), true);
    if (!colours || points?.key !== colours.key) return view.show(null);
    const overlay = name === "study" || points.paint ? null : (parts.penalties ?? parts.measures);
    const errors = overlay?.maps[points.map];
    const before = view.scene?.xy === points.xy ? view.scene : null;
    // While a map is being replaced it keeps its last overlay, dimmed.
    const kept = before?.isOverlaid ? before.paint : null;
    const overlaid = () =>
      errors ? byPoint(errors) : (kept ?? unscored(overlay, colours.codes.length));
    const paint = points.paint ?? (overlay ? overlaid() : colours);
    const { mask, row } = dash.selection;
    const lines = row !== null && parts.lines?.row === row ? parts.lines.maps[points.map] : null;
    const marks = points.marks ?? lines ?? [];
    const closeUp = isCloseUp && marks === lines ? lines : null;
    const fadedBesideOne = overlay ? 0.5 : 0.25;
    view.show({
      xy: points.xy,
      revision: points.map,
      tags: points.tags,
      paint,
      marks,
      closeUp,
      chosen: mask,
      faded: row === null ? 0.15 : fadedBesideOne,
      isOverlaid: Boolean(overlay),
      wordsOn: (place) => [
        paint.notes?.texts[paint.notes.codes[place]],
        ...(errors?.count ? errorsInWords(errors, place, overlay.k) : []),
      ],
    });
    if (closeUp && closeUp !== before?.closeUp) closeIn(view, closeUp);
    if (!closeUp && before?.closeUp) view.zoomTo(null);
  }

  // A map as it settles, or that of a sample.
  function drawFrame(name) {
    const [frame, { colours }] = [parts[`frame-${name}`], dash.maps];
    const holder = document.querySelector(`#panel-${name} .frames`);
    if (!holder) return;
    const { dataset } = holder.parentElement;
    if (!colours || frame?.key !== colours.key) return delete dataset.frame;
    const paint = { ...colours, codes: taken(colours.codes, frame.rows) };
    viewIn(holder, false).show({ xy: frame.xy, paint });
    dataset.frame = Number(dataset.frame ?? 0) + 1;
  }

  function drawAll() {
    for (const { dataset } of document.querySelectorAll(".map")) {
      draw(dataset.map);
      drawFrame(dataset.map);
    }
  }

  dash.maps = {
    // Never those of other rows than the page's.
    get colours() {
      const { colours } = parts;
      return colours && colours.key === (dash.selection.key ?? colours.key) ? colours : null;
    },

    take(name, part) {
      parts[name] = part;
      if (name.startsWith("points-")) draw(name.slice("points-".length));
      else if (name.startsWith("frame-")) drawFrame(name.slice("frame-".length));
      else drawAll();
      if (name === "colours") document.dispatchEvent(new Event("coloured"));
    },
  };

  document.addEventListener("selected", () => {
    isCloseUp &&= dash.selection.row !== null;
    drawAll();
  });
  document.addEventListener("link-opened", () => {
    isCloseUp = false;
    for (const { scene } of document.querySelectorAll(".points mc-map")) delete scene?.closeUp;
  });
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#zoom-to-row")) return;
    isCloseUp = !isCloseUp;
    drawAll();
  });
})();
