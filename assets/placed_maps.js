// Maps that stand among plain elements, with their points as a payload: the small multiples, and
// the linked pair of the Compare tab. Their `rows` say which of the page's rows each point is.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const { taken, among, countOf } = window.mapArrays;
  const colourNamed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);

  class PlacedMap extends window.MapView {
    connectedCallback() {
      super.connectedCallback();
      this.rows = this.payload.rows;
      this.follow();
    }

    // Null unless some of its own points are selected.
    chosenPoints() {
      const chosen = this.rows && dash.selection.mask && taken(dash.selection.mask, this.rows);
      this.dataset.marked = chosen ? countOf(chosen) : 0;
      return chosen?.includes(1) ? chosen : null;
    }
  }

  class SmallMap extends PlacedMap {
    isInteractive = false;

    paintOf(chosen) {
      const [{ xy, paint }, { colours }, plain] = [this.payload, dash.maps, colourNamed("--muted")];
      if (chosen) return { codes: chosen, palette: [plain, colourNamed("--false")] };
      if (paint) return paint;
      if (!this.rows || !colours) return { codes: new Uint8Array(xy.length / 2), palette: [plain] };
      const codes = taken(colours.codes, this.rows, colours.palette.length);
      return { ...colours, codes, palette: [...colours.palette, plain] };
    }

    follow() {
      const chosen = this.chosenPoints();
      this.show({ xy: this.payload.xy, paint: this.paintOf(chosen), chosen, faded: 0.22 });
    }
  }

  class LinkedMap extends PlacedMap {
    hasOwnColours = true;

    placeOf(row) {
      const place = this.rows.indexOf(row);
      return place < 0 ? null : place;
    }

    byRow(inside) {
      const mask = new Uint8Array(dash.maps.colours?.codes.length ?? 0);
      for (let place = 0; place < inside.length; place++) mask[this.rows[place]] |= inside[place];
      return mask;
    }

    // From the selected row to its neighbours in either space.
    neighbourMarks() {
      const lines = document.querySelector("#compare-detail .chosen-rows")?.payload;
      const { row, first, second } = lines ?? {};
      if (row !== dash.selection.row || this.placeOf(row) === null) return [];
      const at = (one) => [0, 1].map((axis) => this.payload.xy[2 * this.placeOf(one) + axis]);
      const kinds = {
        "--true": first.filter((one) => second.includes(one)),
        "--missing": first.filter((one) => !second.includes(one)),
        "--false": second.filter((one) => !first.includes(one)),
      };
      const marks = Object.entries(kinds).flatMap(([name, others]) => {
        const ends = others.filter((one) => this.placeOf(one) !== null).map(at);
        const pen = { colour: colourNamed(name), width: 1.2 };
        return [
          { ...pen, xy: ends.flatMap((end) => [...at(row), ...end]) },
          { ...pen, xy: ends.flat(), symbol: "circle", size: 6 },
        ];
      });
      const ring = { symbol: "circle", size: 12, colour: colourNamed("--ink"), width: 2.5 };
      return [...marks, { ...ring, xy: at(row) }];
    }

    follow() {
      const { xy, paint, labels, shared, k } = this.payload;
      this.show({
        xy,
        paint,
        chosen: this.chosenPoints(),
        faded: dash.selection.row === null ? 0.12 : 0.3,
        marks: this.neighbourMarks(),
        wordsOn: (place) => [
          labels[paint.codes[place]],
          `keeps ${shared[place]} of ${k} neighbours`,
        ],
      });
    }
  }

  customElements.define("mc-dots", SmallMap);
  customElements.define("mc-linked-map", LinkedMap);

  function followAll(selector) {
    for (const map of document.querySelectorAll(selector)) map.follow();
  }
  document.addEventListener("selected", () => followAll("mc-dots, mc-linked-map"));
  document.addEventListener("coloured", () => followAll("mc-dots"));
  document.addEventListener("rendered", ({ target }) => {
    if (target.id === "compare-detail") followAll("mc-linked-map");
  });
  document.addEventListener("click", ({ target, shiftKey }) => {
    const button = target.closest("#compare-tab :is([data-paint], [data-groups])");
    const map = document.querySelector("mc-linked-map");
    if (!button || !map) return;
    const { paint, groups } = button.dataset;
    const inside = paint
      ? among(map.payload.paint.codes, paint.split(",").map(Number))
      : among(
          map.payload.groups,
          groups.split(",").map((group) => Number(group) + 1),
        );
    dash.selection.choose(map.byRow(inside), shiftKey);
  });
})();
