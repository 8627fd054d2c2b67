// The linked maps of a report. It is copied into each one, and is no part of the dashboard.
(() => {
  const FULL = 65535;
  const MARGIN = 10;
  const { ids, maps, paints, wrong } = JSON.parse(document.getElementById("scene").textContent);
  const [colour, k, note] = ["colour", "k", "chosen"].map((id) => document.getElementById(id));
  const advice = note.textContent;
  const canvases = [...document.querySelectorAll("canvas[data-map]")];
  const tip = document.body.appendChild(Object.assign(document.createElement("div"), { id: "tip", hidden: true }));
  const radius = Math.min(Math.max(16 / ids.length ** 0.27, 1), 4);
  let chosen = null;
  let outline = null;

  function unpack(packed) {
    const kind = { u1: Uint8Array, u2: Uint16Array, u4: Uint32Array }[packed.dtype];
    return (packed.values ??= new kind(Uint8Array.from(atob(packed.bdata), (letter) => letter.charCodeAt(0)).buffer));
  }

  function keyNow() {
    const key = JSON.parse(colour.value);
    return key in paints ? key : `${key} ${k.value}`;
  }

  function draw(canvas) {
    const name = canvas.dataset.map;
    const { x, y, reach, labels } = maps[name];
    const { palette, codes, worst } = paints[keyNow()];
    const [width, height, sharpness] = [canvas.clientWidth, canvas.clientHeight, Math.max(2, devicePixelRatio)];
    const scale = Math.min((width - 2 * MARGIN) / reach[0], (height - 2 * MARGIN) / reach[1]) / FULL;
    canvas.place = (row) => [width / 2 + scale * (unpack(x)[row] - FULL / 2), height / 2 - scale * (unpack(y)[row] - FULL / 2)];
    const pen = Object.assign(canvas, { width: width * sharpness, height: height * sharpness }).getContext("2d", { willReadFrequently: true });
    pen.scale(sharpness, sharpness);
    const dots = (rows, opacity) => {
      pen.globalAlpha = opacity;
      for (const row of rows) {
        pen.fillStyle = palette[unpack(codes[name])[row]];
        pen.beginPath();
        pen.arc(...canvas.place(row), radius, 0, 7);
        pen.fill();
      }
    };
    dots(ids.keys(), chosen ? 0.12 : 0.85);
    dots(chosen ?? (worst ? unpack(worst[name]) : []), 1);
    Object.assign(pen, { font: "600 12px system-ui, sans-serif", textBaseline: "middle", lineWidth: 1, strokeStyle: "#586374" });
    const tags = labels.map(([forms, row]) => ({ anchor: canvas.place(row), sizes: forms.map((form) => [pen.measureText(form).width + 8, 17]) }));
    const points = [...ids.keys()].filter((row) => row % Math.ceil(ids.length / 800) === 0).map(canvas.place);
    const placed = placeTags(tags, { width, height, points }).map((box, n) => box && { ...box, n }).filter(Boolean);
    for (const { n, end } of placed) pen.stroke(new Path2D(`M${tags[n].anchor}L${end}`));
    for (const { n, form, left, top, right, bottom } of placed) {
      Object.assign(pen, { fillStyle: "#ffffffe6" }).fillRect(left, top, right - left, bottom - top);
      Object.assign(pen, { fillStyle: "#1b2330" }).fillText(labels[n][0][form], left + 4, (top + bottom) / 2);
    }
    canvas.drawn = pen.getImageData(0, 0, canvas.width, canvas.height);
  }

  function redraw() {
    for (const legend of document.querySelectorAll("[data-legend]")) legend.hidden = legend.dataset.legend !== keyNow();
    for (const scores of document.querySelectorAll("[data-k]")) scores.hidden = scores.dataset.k !== k.value;
    note.textContent = chosen ? `${chosen.length.toLocaleString("en")} rows selected. Click a map to clear.` : advice;
    canvases.forEach(draw);
  }

  function over(canvas, trace) {
    const pen = canvas.getContext("2d");
    pen.putImageData(canvas.drawn, 0, 0);
    Object.assign(pen, { strokeStyle: "#1b2330", lineWidth: 1.5 }).beginPath();
    trace(pen);
    pen.stroke();
  }

  function hover(canvas, { offsetX, offsetY, pageX, pageY }) {
    let [row, nearest] = [null, 12];
    for (const other of canvas ? ids.keys() : []) {
      const [x, y] = canvas.place(other);
      const away = Math.hypot(x - offsetX, y - offsetY);
      if (away < nearest) [row, nearest] = [other, away];
    }
    for (const each of canvases) over(each, (pen) => row !== null && pen.arc(...each.place(row), 7, 0, 7));
    tip.hidden = row === null;
    if (tip.hidden) return;
    const name = canvas.dataset.map;
    const labelled = Object.values(paints).filter(({ labels }) => labels);
    const values = labelled.map((paint) => [paint.name, paint.labels[unpack(paint.codes[name])[row]]]);
    const count = unpack(wrong[k.value][name])[row];
    const errors = count <= Number(k.value) ? [`${count} of ${k.value} neighbours wrong`] : [];
    tip.textContent = [ids[row], ...values.filter(([, value]) => value).slice(0, 8).map((pair) => pair.join(": ")), ...errors].join("\n");
    Object.assign(tip.style, { left: `${Math.min(pageX + 14, innerWidth - tip.offsetWidth - 24)}px`, top: `${pageY + 14}px` });
  }

  function isInside([x, y]) {
    const crosses = ([x1, y1], [x2, y2]) => y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
    return outline.filter((corner, n) => crosses(corner, outline.at(n - 1))).length % 2 === 1;
  }

  function choose(test) {
    const rows = [...ids.keys()].filter(test);
    chosen = rows.length ? rows : null;
    redraw();
  }

  for (const canvas of canvases) {
    canvas.onpointerdown = ({ pointerId }) => {
      outline = [];
      canvas.setPointerCapture(pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!outline) return hover(canvas, event);
      outline.push([event.offsetX, event.offsetY]);
      over(canvas, (pen) => outline.forEach((corner) => pen.lineTo(...corner)));
    };
    canvas.onpointerup = () => {
      if (outline) choose((row) => isInside(canvas.place(row)));
      outline = null;
    };
    canvas.onpointerleave = (event) => hover(null, event);
  }
  document.addEventListener("click", ({ target }) => {
    const code = target.closest("[data-code]")?.dataset.code;
    if (code) choose((row) => unpack(Object.values(paints[keyNow()].codes)[0])[row] === Number(code));
  });
  document.addEventListener("keydown", ({ key }) => key === "Escape" && choose(() => false));
  colour.onchange = k.onchange = redraw;
  addEventListener("resize", redraw);
  redraw();
})();
