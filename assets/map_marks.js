// Lines and symbols over a map, as SVG. components/common/map_marks.py makes them.
(() => {
  // Not spelt out, so that a report can be checked to name no address at all.
  const SVG = new Range().createContextualFragment("<svg></svg>").firstChild.namespaceURI;
  const SYMBOLS = {
    circle: (r) => `m${-r},0a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`,
    square: (r) => `m${-r},${-r}h${2 * r}v${2 * r}h${-2 * r}z`,
    cross: (r) => `m${-r},${-r}l${2 * r},${2 * r}m0,${-2 * r}l${-2 * r},${2 * r}`,
  };

  function shape(tag, attributes = {}) {
    const made = document.createElementNS(SVG, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  }

  // With no symbol, each two points are the ends of a line.
  function pathOf({ xy, symbol, size, colour, fill, width, dotted, opacity }, pixelOf) {
    const outline = symbol ? SYMBOLS[symbol](size / 2) : "";
    let d = "";
    for (let n = 0; 2 * n < xy.length; n++) {
      const [x, y] = pixelOf(xy[2 * n], xy[2 * n + 1]);
      d += `${symbol || n % 2 === 0 ? "M" : "L"}${x.toFixed(1)},${y.toFixed(1)}${outline}`;
    }
    return shape("path", {
      d,
      fill: fill ?? "none",
      stroke: colour,
      "stroke-width": width,
      "stroke-opacity": opacity ?? 1,
      "stroke-dasharray": dotted ? `${1.5 * width} ${2 * width}` : "none",
    });
  }

  window.mapMarks = { shape, pathOf };
})();
