// Puts each map together from its parts, and links hover, click and lasso across the maps.
(() => {
  const dash = (window.dash_clientside ??= {});
  const ARRAYS = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array, f8: Float64Array };
  const HIDDEN = { visible: false };
  const CLEAR = "rgba(0,0,0,0)";
  const EMPTY = {
    data: [],
    layout: { xaxis: HIDDEN, yaxis: HIDDEN, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR },
  };
  const panels = {};
  const unpacked = new WeakMap();
  const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });
  let rows = null;
  let selections = 0;
  let zoomed = false;

  function unpack(packed) {
    if (!unpacked.has(packed)) {
      const bytes = Uint8Array.from(atob(packed.bdata), (letter) => letter.charCodeAt(0));
      unpacked.set(packed, new ARRAYS[packed.dtype](bytes.buffer));
    }
    return unpacked.get(packed);
  }

  // A point's place is its row, unless only a sample is drawn. A row outside that has none.
  const rowAt = (place) => (rows?.drawn ? unpack(rows.drawn)[place] : place);
  function placeOf(row) {
    if (!rows?.drawn) return row;
    const drawn = unpack(rows.drawn);
    drawn.places ??= new Map(Array.from(drawn, (held, place) => [held, place]));
    return drawn.places.get(row) ?? null;
  }

  function select(chosen) {
    if (!rows) return;
    selections += 1;
    dash.set_props("selection", { data: { key: rows.key, rows: chosen } });
    dash.set_props("search-answer", { children: "" });
    dash.set_props("search", { value: "" });
    if (chosen.length !== 1 && zoomed) dash.set_props("zoom", { data: (zoomed = false) });
  }

  function again(trace, places) {
    const pick = (packed) => Array.from(places, (place) => unpack(packed)[place]);
    const marker = { ...trace.marker, color: pick(trace.marker.color), opacity: 1 };
    return { ...trace, x: pick(trace.x), y: pick(trace.y), marker, hoverinfo: "skip" };
  }

  // Around the row and its nearest on this map. Lines to missing neighbours may leave the view.
  function closeUp({ xaxis, yaxis, uirevision }, traces) {
    const [x, y] = [traces.at(-1).x[0], traces.at(-1).y[0]];
    const near = traces.filter(({ name }) => name === "true" || name === "false");
    const gaps = near.flatMap((line) => line.x.map((at, n) => Math.hypot(at - x, line.y[n] - y)));
    const reach = 2.2 * Math.max(...gaps.filter((_, n) => n % 3 === 1)) || 1;
    return {
      xaxis: { ...xaxis, range: [x - reach, x + reach] },
      yaxis: { ...yaxis, range: [y - reach, y + reach] },
      uirevision: `${uirevision} ${x} ${y}`,
    };
  }

  // An emptied plot drops its canvases, whose WebGL contexts would count until they were collected.
  function releaseContexts(name) {
    const canvases = [...document.querySelectorAll(`#map-${name} :is(.gl-canvas-context, .gl-canvas-focus)`)];
    const watch = new MutationObserver(() => {
      if (canvases[0]?.isConnected) return;
      watch.disconnect();
      for (const canvas of canvases) canvas.getContext("webgl")?.getExtension("WEBGL_lose_context")?.loseContext();
    });
    watch.observe(document.getElementById(`map-${name}`), { childList: true, subtree: true });
  }

  const sizeFor = (count) =>
    Math.min(Math.max(34 / count ** 0.27, 2), 9) * (innerWidth > 1700 ? 1.25 : 1);

  dash.maps = {
    unpack,

    // For frames, which have no errors yet.
    looks(count) {
      const codes = rows && unpack(rows.marker.color);
      const colourAt = (place) => rows?.marker.colorscale[codes[place]]?.[1] ?? "grey";
      return { size: sizeFor(count), colourAt, placeOf };
    },

    draw(points, opened, colours, errorsOverlay, measures, lines, selection, zoom) {
      const name = dash.callback_context.inputs_list[0].id.replace("points-", "");
      const penalties = name === "study" ? null : (errorsOverlay ?? measures);
      const before = panels[name];
      rows = colours?.key === opened?.key ? colours : null;
      if (!rows || points?.key !== rows.key) {
        delete panels[name];
        if (before) releaseContexts(name);
        return before ? structuredClone(EMPTY) : dash.no_update;
      }
      dash.tags.own(name, points.layout.uirevision, points.tags);
      const errors = penalties?.maps[points.map];
      // While a map is being replaced it keeps its last overlay, dimmed.
      const kept = before?.map === points.map && before.overlaid ? before.paint : null;
      const unscored = { marker: { color: penalties?.unscored }, stamp: "unscored" };
      const paint = points.paint ?? (penalties ? (errors ?? kept ?? unscored) : colours);
      const chosen = selection?.key === rows.key ? selection.rows : [];
      const one = chosen.length === 1;
      const traces = points.extra ?? ((one && lines?.row === chosen[0] && lines.maps[points.map]) || []);
      const stamp = JSON.stringify([points.map, paint.stamp, chosen, traces, selections, zoom]);
      const [trace] = points.data;
      panels[name] = { map: points.map, trace, paint, overlaid: !!penalties, errors, stamp };
      panels[name].k = penalties?.k;
      if (stamp === before?.stamp) return dash.no_update;

      const size = sizeFor(Math.min(rows.ids.length, errors?.scored ?? Infinity));
      const painted = {
        ...trace,
        marker: { ...trace.marker, ...paint.marker, size },
        selectedpoints: chosen.length ? chosen.map(placeOf).filter((place) => place !== null) : null,
        unselected: { marker: { opacity: one ? (penalties ? 0.5 : 0.25) : 0.15 } },
      };
      const over = [...(paint.worst && !chosen.length ? [again(painted, unpack(paint.worst))] : []), ...traces];
      // A new revision drops plotly's own lasso outline, which only one map would have.
      const layout = { ...points.layout, selections: [], selectionrevision: stamp };
      if (zoom && traces.length && !points.extra) Object.assign(layout, closeUp(layout, traces));
      return structuredClone({ data: [painted, ...over], layout });
    },
  };

  function hover(place, name, mouse) {
    for (const map of document.querySelectorAll(".map")) {
      const ring = map.querySelector(".ring");
      const panel = panels[map.dataset.map];
      const axes = map.querySelector(".js-plotly-plot")?._fullLayout;
      ring.style.display = "none";
      if (place === null || !panel || !axes) continue;
      const [x, y] = ["x", "y"].map((side) => {
        const axis = axes[`${side}axis`];
        return axis._offset + axis.l2p(unpack(panel.trace[side])[place]);
      });
      Object.assign(ring.style, { display: "block", left: `${x}px`, top: `${y}px` });
    }
    tip.hidden = place === null || !mouse || !rows;
    if (tip.hidden) return;
    const text = [rows.ids[place]];
    if (rows.values) text.push(`${rows.column}: ${rows.values[place] || "(blank)"}`);
    const { errors, k, paint } = panels[name] ?? {};
    const note = paint?.notes?.texts[unpack(paint.notes.codes)[place]];
    if (note) text.push(note);
    if (errors?.count && unpack(errors.count)[place] <= k) {
      const at = (part) => unpack(errors[part])[place].toLocaleString("en");
      text.push(`${at("count")} of ${k} neighbours wrong`);
      text.push(`rank penalty: false ${at("false")}, missing ${at("missing")}`);
    }
    tip.textContent = text.join("\n");
    document.body.append(tip);
    tip.style.left = `${Math.min(mouse.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${mouse.clientY + 16}px`;
    if (rows.has) dash.rows.fillTip(tip, mouse, unpack(rows.positions)[place], rows.has);
  }

  function listen(plot, name) {
    // plotly replaces `on`, and forgets its listeners, whenever it starts a plot afresh.
    if (!plot?.on || plot.listening === plot.on) return;
    plot.listening = plot.on;
    plot.on("plotly_hover", ({ points, event }) => hover(points[0].pointIndex, name, event));
    plot.on("plotly_unhover", () => hover(null));
    plot.on("plotly_relayout", () => hover(null));
    plot.on("plotly_click", ({ points }) => select([rowAt(points[0].pointIndex)]));
    plot.on("plotly_selected", (lasso) => {
      if (!lasso?.lassoPoints) return;
      select(lasso.points.filter((p) => p.curveNumber === 0).map((p) => rowAt(p.pointIndex)));
    });
    plot.on("plotly_deselect", () => select([]));
  }

  document.addEventListener("pointerover", ({ target }) => {
    const map = target.closest(".map");
    if (map) return listen(map.querySelector(".js-plotly-plot"), map.dataset.map);
    const named = target.closest("[data-row]");
    hover(named ? placeOf(Number(named.dataset.row)) : null);
  });
  document.addEventListener("click", ({ target }) => {
    const { row, code, rows: many } = target.closest("[data-row], [data-code], [data-rows]")?.dataset ?? {};
    if (many) select(many.split(",").map(Number));
    if (row) select([Number(row)]);
    if (code && rows) {
      const codes = unpack(rows.marker.color);
      select([...codes.keys()].filter((place) => codes[place] === Number(code)).map(rowAt));
    }
    if (target.closest("#zoom-to-row")) dash.set_props("zoom", { data: (zoomed = !zoomed) });
    if (target.closest("#clear-selection")) select([]);
  });
  document.addEventListener("keydown", ({ key, target }) => {
    // Escape then closes a menu, or ends the presentation.
    const isBusy = document.querySelector(":popover-open, .presenting");
    if (key === "Escape" && !target.closest("input, textarea, [role=dialog], [role=listbox]") && !isBusy) select([]);
  });
})();
