// The linked maps of a report. It is copied into each one, and is no part of the dashboard.
(() => {
  const { TYPES, bytesIn, among, countOf, byPoint, errorsInWords } = window.mapArrays;
  const { shape } = window.mapMarks;
  const TAG_FONT = "600 12px system-ui, sans-serif";
  const sent = JSON.parse(document.getElementById("arrays").textContent);
  const arrays = {};
  const { ids, positions, maps, paints, errors } = JSON.parse(
    document.getElementById("scene").textContent,
    (_, value) => {
      if (!value?.dtype || !value.digest) return value;
      arrays[value.digest] ??= new TYPES[value.dtype](bytesIn(sent[value.digest]).buffer);
      return arrays[value.digest];
    },
  );
  const [colour, k, note] = ["colour", "k", "chosen"].map((id) => document.getElementById(id));
  const advice = note.textContent;
  const views = [...document.querySelectorAll("mc-map")];
  const tip = Object.assign(document.createElement("div"), { id: "tip", hidden: true });
  const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: TAG_FONT });
  let chosen = null;

  function keyNow() {
    const key = JSON.parse(colour.value);
    return key in paints ? key : `${key} ${k.value}`;
  }

  function writeTags(view) {
    const { labels } = maps[view.dataset.map];
    const tags = labels.map(([forms, row]) => ({
      anchor: view.pixelAt(row),
      sizes: forms.map((form) => [ruler.measureText(form).width + 8, 17]),
    }));
    window.placeTags(tags, { ...view.size, points: view.somePixels(800) }).forEach((box, n) => {
      if (!box) return;
      const { left: x, top: y, right, bottom, end, form } = box;
      const words = shape("text", { x: x + 4, y: y + 13, fill: "#1b2330" });
      words.style.font = TAG_FONT;
      words.append(labels[n][0][form]);
      view.marks.prepend(shape("path", { d: `M${tags[n].anchor}L${end}`, stroke: "#586374" }));
      const ground = shape("rect", {
        x,
        y,
        width: right - x,
        height: bottom - y,
        fill: "#ffffffe6",
      });
      view.marks.append(ground, words);
    });
  }

  function redraw() {
    for (const legend of document.querySelectorAll("[data-legend]")) {
      legend.hidden = legend.dataset.legend !== keyNow();
    }
    for (const scores of document.querySelectorAll("[data-k]")) {
      scores.hidden = scores.dataset.k !== k.value;
    }
    const count = chosen && countOf(chosen).toLocaleString("en");
    note.textContent = chosen ? `${count} rows selected. Click a map to clear.` : advice;
    for (const view of views) {
      const [name, paint] = [view.dataset.map, paints[keyNow()]];
      view.show({
        xy: maps[name].xy,
        paint: byPoint(paint.maps?.[name] ?? paint),
        chosen,
        faded: 0.12,
      });
    }
  }

  function choose(mask) {
    chosen = mask?.includes(1) ? mask : null;
    redraw();
  }

  function hover({ target, detail: { place: row, mouse } }) {
    for (const view of views) view.ringAt(row);
    tip.hidden = row === null;
    if (tip.hidden) return;
    const values = Object.values(paints)
      .filter(({ labels, codes }) => labels?.[codes[row]])
      .map(({ name, labels, codes }) => `${name}: ${labels[codes[row]]}`);
    const id = ids?.[row] ?? `row ${(positions?.[row] ?? row) + 1}`;
    const wrong = errorsInWords(errors[k.value][target.dataset.map], row, k.value);
    tip.textContent = [id, ...values.slice(0, 8), ...wrong].join("\n");
    const left = Math.min(mouse.pageX + 14, innerWidth - tip.offsetWidth - 24);
    Object.assign(tip.style, { left: `${left}px`, top: `${mouse.pageY + 14}px` });
  }

  document.body.append(tip);
  for (const view of views) view.scrollsWithPage = true;
  document.addEventListener("map-drawn", ({ target }) => writeTags(target));
  document.addEventListener("map-hover", hover);
  document.addEventListener("map-click", () => choose(null));
  document.addEventListener("map-lasso", ({ detail: { inside, mouse } }) => {
    choose(mouse.shiftKey && chosen ? inside.map((isIn, row) => isIn | chosen[row]) : inside);
  });
  document.addEventListener("click", ({ target }) => {
    const code = target.closest("[data-code]")?.dataset.code;
    if (code) choose(among(paints[keyNow()].codes, [Number(code)]));
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && choose(null));
  colour.onchange = k.onchange = redraw;
  redraw();
})();
