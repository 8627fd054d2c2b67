// The two linked maps of the Compare tab. The other tabs can take all 16 of a page's WebGL
// contexts, so these are drawn on 2-D canvases.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const FULL = 65535;
  const MARGIN = 10;
  const REACH = 12;
  const SHORTEST_DRAG = 5;
  const MOST_ZOOM = 200;
  const tip = Object.assign(document.createElement("div"), { id: "compare-tip", hidden: true });
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) target.draw();
  });
  let pageRows = null;
  let chosen = new Set();

  const maps = () => [...document.querySelectorAll("mc-linked-map")];
  const neighbourLines = () => document.querySelector("#compare-detail .chosen-rows")?.payload;

  function select(rows) {
    if (!pageRows) return;
    dash.set_props("selection", { data: { key: pageRows.key, rows } });
    dash.set_props("search-answer", { children: "" });
    dash.set_props("search", { value: "" });
  }

  function isInside([x, y], outline) {
    let inside = false;
    outline.forEach(([x1, y1], n) => {
      const [x2, y2] = outline.at(n - 1);
      if (y1 > y !== y2 > y && x < x1 + ((x2 - x1) * (y - y1)) / (y2 - y1)) inside = !inside;
    });
    return inside;
  }

  class LinkedMap extends HTMLElement {
    zoom = { by: 1, x: 0, y: 0 };
    lasso = null;

    connectedCallback() {
      for (const name of ["x", "y", "rows", "codes", "shared", "groups"]) {
        this[name] = this.payload[name] && dash.maps.unpack(this.payload[name]);
      }
      this.places = new Map(Array.from(this.rows, (row, place) => [row, place]));
      this.canvas = document.createElement("canvas");
      this.overlay = document.createElement("canvas");
      this.ring = Object.assign(document.createElement("div"), { className: "ring" });
      this.replaceChildren(this.canvas, this.overlay, this.ring);
      this.onpointerdown = this.press;
      this.onpointermove = this.move;
      this.onpointerup = this.release;
      this.onpointerleave = () => hover(null);
      this.addEventListener("wheel", this.magnify, { passive: false });
      sizes.observe(this);
    }

    disconnectedCallback() {
      sizes.unobserve(this);
      tip.hidden = true;
    }

    // Gives a function from a point's place to its pixels.
    get pixels() {
      const [width, height] = [this.clientWidth, this.clientHeight];
      const [across, up] = this.payload.reach;
      const { by, x, y } = this.zoom;
      const fit = Math.min((width - 2 * MARGIN) / across, (height - 2 * MARGIN) / up);
      const scale = (by * fit) / FULL;
      return (n) => [
        width / 2 + x + scale * (this.x[n] - FULL / 2),
        height / 2 + y - scale * (this.y[n] - FULL / 2),
      ];
    }

    // Each as x, y, radius, colour and opacity, for the canvas and for assets/tracing.js.
    dots() {
      const { pixels, rows, codes } = this;
      const radius = (dash.maps.looks(rows.length).size / 2) * Math.min(2, this.zoom.by ** 0.25);
      const dot = (n, opacity) => [...pixels(n), radius, this.payload.palette[codes[n]], opacity];
      // By a stride that is prime, so that a sorted file's last group does not hide the others.
      const order = Array.from(rows, (_, n) => (n * 1000003) % rows.length);
      const marked = order.filter((n) => chosen.has(rows[n]));
      this.dataset.marked = marked.length;
      const faint = marked.length === 1 ? 0.3 : 0.12;
      const ground = order.map((n) => dot(n, marked.length ? faint : 0.85));
      return ground.concat(marked.map((n) => dot(n, 1)));
    }

    penFor(canvas) {
      canvas.width = this.clientWidth * devicePixelRatio;
      canvas.height = this.clientHeight * devicePixelRatio;
      const pen = canvas.getContext("2d");
      pen.scale(devicePixelRatio, devicePixelRatio);
      return pen;
    }

    draw() {
      const pen = this.penFor(this.canvas);
      for (const [x, y, radius, colour, opacity] of this.dots()) {
        Object.assign(pen, { fillStyle: colour, globalAlpha: opacity });
        pen.beginPath();
        pen.arc(x, y, radius, 0, 7);
        pen.fill();
      }
      this.drawOverlay();
    }

    // The lasso, and the lines from a selected row to its neighbours in either space.
    drawOverlay() {
      const [pen, style, { pixels }] = [this.penFor(this.overlay), getComputedStyle(this), this];
      const stroke = (colour, width, trace) => {
        Object.assign(pen, { strokeStyle: style.getPropertyValue(colour), lineWidth: width });
        pen.beginPath();
        trace();
        pen.stroke();
      };
      stroke("--muted", 1.5, () => {
        for (const corner of this.lasso ?? []) pen.lineTo(...corner);
        pen.closePath();
      });
      const { row, first, second } = neighbourLines() ?? {};
      if (chosen.size !== 1 || !chosen.has(row) || !this.places.has(row)) return;
      const centre = pixels(this.places.get(row));
      for (const other of new Set([...first, ...second].filter((one) => this.places.has(one)))) {
        const end = pixels(this.places.get(other));
        const ifInFirst = second.includes(other) ? "--true" : "--missing";
        stroke(first.includes(other) ? ifInFirst : "--false", 1.2, () => {
          pen.moveTo(...centre);
          pen.lineTo(...end);
          pen.moveTo(end[0] + 3, end[1]);
          pen.arc(...end, 3, 0, 7);
        });
      }
      stroke("--ink", 2.5, () => pen.arc(...centre, 6, 0, 7));
    }

    within({ clientX, clientY }) {
      const { left, top } = this.getBoundingClientRect();
      return [clientX - left, clientY - top];
    }

    rowNear([x, y]) {
      const { pixels } = this;
      let [nearest, least] = [null, REACH ** 2];
      this.rows.forEach((row, n) => {
        const [across, down] = pixels(n);
        const away = (across - x) ** 2 + (down - y) ** 2;
        if (away < least) [nearest, least] = [row, away];
      });
      return nearest;
    }

    press(event) {
      if (event.button) return;
      this.setPointerCapture(event.pointerId);
      this.lasso = [this.within(event)];
    }

    move(event) {
      if (!this.lasso) return hover(this.rowNear(this.within(event)), this, event);
      hover(null);
      this.lasso.push(this.within(event));
      this.drawOverlay();
    }

    release() {
      const { lasso, pixels } = this;
      if (!lasso) return;
      this.lasso = null;
      this.drawOverlay();
      const [x, y] = lasso[0];
      if (lasso.some(([across, down]) => Math.hypot(across - x, down - y) > SHORTEST_DRAG)) {
        return select([...this.rows.filter((_, n) => isInside(pixels(n), lasso))]);
      }
      const row = this.rowNear(lasso[0]);
      select(row === null ? [] : [row]);
    }

    // About the pointer. Zooming all the way out puts the map back in the middle.
    magnify(event) {
      event.preventDefault();
      const [across, down] = this.within(event);
      const [x, y] = [across - this.clientWidth / 2, down - this.clientHeight / 2];
      const before = this.zoom;
      const by = Math.min(Math.max(before.by * Math.exp(-event.deltaY / 400), 1), MOST_ZOOM);
      const shift = (at, was) => (by === 1 ? 0 : at - ((at - was) * by) / before.by);
      this.zoom = { by, x: shift(x, before.x), y: shift(y, before.y) };
      hover(null);
      cancelAnimationFrame(this.frame);
      this.frame = requestAnimationFrame(() => this.draw());
    }
  }
  customElements.define("mc-linked-map", LinkedMap);

  function hover(row, under, mouse) {
    for (const map of maps()) {
      map.ring.style.display = map.places.has(row) ? "block" : "none";
      if (!map.places.has(row)) continue;
      const [x, y] = map.pixels(map.places.get(row));
      Object.assign(map.ring.style, { left: `${x}px`, top: `${y}px` });
    }
    tip.hidden = row === null || !mouse || !pageRows;
    if (tip.hidden) return;
    const [place, onPage] = [under.places.get(row), dash.maps.looks(1).placeOf(row)];
    const kept = `keeps ${under.shared[place]} of ${under.payload.k} neighbours`;
    const lines = [pageRows.ids[onPage], under.payload.labels[under.codes[place]], kept];
    tip.textContent = lines.filter(Boolean).join("\n");
    document.body.append(tip);
    tip.style.left = `${Math.min(mouse.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${mouse.clientY + 16}px`;
    if (!pageRows.has || onPage === null) return;
    dash.rows.fillTip(tip, mouse, dash.maps.unpack(pageRows.positions)[onPage], pageRows.has);
  }

  document.addEventListener("pointerover", ({ target }) => {
    if (target.closest("mc-linked-map")) return;
    const named = target.closest("#compare-tab [data-row]");
    hover(named ? Number(named.dataset.row) : null);
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("#compare-tab :is([data-paint], [data-groups], [data-unselect])");
    const [map] = maps();
    if (button?.matches("[data-unselect]")) return select([]);
    if (!button || !map) return;
    const { paint, groups } = button.dataset;
    const wanted = (paint ?? groups).split(",").map(Number);
    const codeAt = (n) => (paint ? map.codes[n] : map.groups[n] - 1);
    select([...map.rows.filter((_, n) => wanted.includes(codeAt(n)))]);
  });
  document.addEventListener("rendered", ({ target }) => {
    if (target.id === "compare-detail") for (const map of maps()) map.drawOverlay();
  });

  dash.compare = {
    follow(selection, colours) {
      pageRows = colours;
      chosen = new Set(selection?.key === colours?.key ? selection?.rows : []);
      for (const map of maps()) map.draw();
    },

    // For assets/export.js.
    figures() {
      const all = (selector) => [...document.querySelectorAll(`#compare-tab ${selector}`)];
      const said = all(":is(.lead, .besides, #compare-verdict .problem, .caveat)");
      const spaces = all("figure").map(({ dataset }) => dataset.space);
      const common = {
        caption: said.map((part) => part.textContent).join(" "),
        settings: [dash.data.opened.name, ...spaces].join(" · "),
      };
      const title = all("#compare-views [aria-current]")[0]?.textContent;
      const pair = {
        title: "The two spaces",
        parts: all("figure"),
        legend: all("#compare-legend"),
      };
      const tables = all("table").map((table) => ({ title, parts: [...table.rows].slice(0, 21) }));
      return [...(maps().length ? [pair] : []), ...tables].map((one) => ({ ...common, ...one }));
    },
  };
})();
