// The arrays that maps are made of, as components/common/packing.py sends them.
(() => {
  const TYPES = {
    u1: Uint8Array,
    u2: Uint16Array,
    i2: Int16Array,
    u4: Uint32Array,
    f4: Float32Array,
    f8: Float64Array,
  };
  const spread = new WeakMap();

  function bytesIn(base64) {
    const letters = atob(base64);
    const bytes = new Uint8Array(letters.length);
    for (let n = 0; n < bytes.length; n++) bytes[n] = letters.charCodeAt(n);
    return bytes;
  }

  // The values at these places. A place that is past the end gives `otherwise`.
  function taken(values, places, otherwise = 0) {
    const found = new values.constructor(places.length);
    for (let n = 0; n < places.length; n++) {
      found[n] = places[n] < values.length ? values[places[n]] : otherwise;
    }
    return found;
  }

  // A byte for each value: whether it is among those wanted.
  function among(values, wanted) {
    const table = new Uint8Array(Math.max(...wanted) + 1);
    for (const value of wanted) table[value] = 1;
    return taken(table, values);
  }

  function countOf(mask) {
    let count = 0;
    for (let n = 0; n < mask.length; n++) count += mask[n];
    return count;
  }

  // An estimate comes with a code for each cell of the map, and each point's cell.
  function byPoint(paint) {
    if (!paint.cells) return paint;
    if (!spread.has(paint)) spread.set(paint, { ...paint, codes: taken(paint.codes, paint.cells) });
    return spread.get(paint);
  }

  // For the hover.
  function errorsInWords({ cells, count, ...penalties }, place, k) {
    if (cells)
      return [`about ${count[cells[place]]} of ${k} neighbours wrong around here (estimate)`];
    const words = [`${count[place]} of ${k} neighbours wrong`];
    if (!penalties.false) return words;
    const at = (kind) => penalties[kind][place].toLocaleString("en");
    return [...words, `rank penalty: false ${at("false")}, missing ${at("missing")}`];
  }

  window.mapArrays = { TYPES, bytesIn, taken, among, countOf, byPoint, errorsInWords };
})();
