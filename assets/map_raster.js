// Turns any number of points into pixels, with no GPU. Every map is drawn by this, reports' too.
//
// A scene has `xy`, the coordinates in turn; `paint`, with a code for each point, a palette and
// perhaps each code's layer; and `chosen`, a byte for each point, while some are selected.
// A projection takes (x, y) to the pixel (left + scale * x, top - scale * y).
(() => {
  // More than this many in view are counted into pixels, and not drawn one by one.
  const MOST_DISCS = 30000;
  const CHOSEN_LAYER = 8;
  const OPACITY = 0.85;
  const PALEST_PIXEL = 0.42;
  // On finer pixels a lone point needs more of those around it.
  const [HALO, FINE_HALO, FINE] = [0.4, 0.85, 1.5];
  const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const channels = new Map();
  const found = new Uint32Array(MOST_DISCS);
  let bins = new Int32Array(0);

  function channelsOf(colour) {
    if (!channels.has(colour)) {
      probe.fillStyle = colour;
      probe.fillRect(0, 0, 1, 1);
      channels.set(colour, probe.getImageData(0, 0, 1, 1).data);
    }
    return channels.get(colour);
  }

  // In 19 bits. The order of a sorted file must not decide which point is on top.
  function shuffled(place) {
    const mixed = Math.imul(place, 0x9e3779b1);
    return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 13;
  }

  function layersOf({ layers = [] }) {
    const table = new Uint8Array(256);
    table.set(layers);
    return table;
  }

  // The points in view, from the lowest to the uppermost; or null if there are too many.
  function discsInView({ xy, paint, chosen }, { scale, left, top }, width, height, reach) {
    let count = 0;
    for (let place = 0; 2 * place < xy.length; place++) {
      const x = left + scale * xy[2 * place];
      if (x < -reach || x > width + reach) continue;
      const y = top - scale * xy[2 * place + 1];
      if (y < -reach || y > height + reach) continue;
      if (count === MOST_DISCS) return null;
      found[count++] = place;
    }
    const [layers, keys] = [layersOf(paint), new Float64Array(count)];
    for (let n = 0; n < count; n++) {
      const place = found[n];
      const layer = layers[paint.codes[place]] + (chosen?.[place] ? CHOSEN_LAYER : 0);
      keys[n] = ((layer << 19) | shuffled(place)) * MOST_DISCS + n;
    }
    keys.sort();
    return new Uint32Array(count).map((_, n) => found[keys[n] % MOST_DISCS]);
  }

  function opacityOf({ chosen, faded, paint }, place) {
    if (chosen) return chosen[place] ? 1 : faded;
    return paint.layers?.[paint.codes[place]] > 1 ? 1 : OPACITY;
  }

  function drawDiscs({ data, width, height }, scene, { scale, left, top }, places, radius) {
    const colours = scene.paint.palette.map(channelsOf);
    for (const place of places) {
      const x = left + scale * scene.xy[2 * place] - 0.5;
      const y = top - scale * scene.xy[2 * place + 1] - 0.5;
      const colour = colours[scene.paint.codes[place]];
      const opacity = opacityOf(scene, place);
      // However many faded points lie together, they must not pass for selected ones.
      const fullest = scene.chosen && !scene.chosen[place] ? 2 * scene.faded : 1;
      const edge = radius + 0.5;
      const first = Math.max(Math.ceil(x - edge), 0);
      const last = Math.min(Math.floor(x + edge), width - 1);
      const bottom = Math.min(Math.floor(y + edge), height - 1);
      for (let down = Math.max(Math.ceil(y - edge), 0); down <= bottom; down++) {
        for (let across = first; across <= last; across++) {
          const covered = edge - Math.sqrt((across - x) ** 2 + (down - y) ** 2);
          if (covered <= 0) continue;
          const at = 4 * (down * width + across);
          const added = opacity * Math.min(covered, 1);
          const total = added + ((1 - added) * data[at + 3]) / 255;
          const share = added / total;
          data[at] += share * (colour[0] - data[at]);
          data[at + 1] += share * (colour[1] - data[at + 1]);
          data[at + 2] += share * (colour[2] - data[at + 2]);
          data[at + 3] = 255 * Math.min(total, fullest);
        }
      }
    }
  }

  // For each pixel, how many points it has, and then the uppermost's layer, rank and code.
  function countIntoBins({ xy, paint, chosen }, { scale, left, top }, width, height) {
    if (bins.length < 2 * width * height) bins = new Int32Array(2 * width * height);
    else bins.fill(0, 0, 2 * width * height);
    const [held, codes, layers] = [bins, paint.codes, layersOf(paint)];
    const flags = chosen ?? new Uint8Array(codes.length);
    for (let place = 0; place < codes.length; place++) {
      const x = left + scale * xy[2 * place];
      const y = top - scale * xy[2 * place + 1];
      if (!(x >= 0 && x < width && y >= 0 && y < height)) continue;
      const at = 2 * ((y | 0) * width + (x | 0));
      const code = codes[place];
      const layer = layers[code] + flags[place] * CHOSEN_LAYER;
      const rank = (layer << 27) | (shuffled(place) << 8) | code;
      held[at] += 1;
      if (rank > held[at + 1]) held[at + 1] = rank;
    }
    return held.subarray(0, 2 * width * height);
  }

  // By the logarithm of a pixel's count, and full at a few times the usual count.
  function densityScale(counts) {
    let [points, filled] = [0, 0];
    for (let at = 0; at < counts.length; at += 2) {
      points += counts[at];
      filled += Math.min(counts[at], 1);
    }
    const full = Math.ceil((3 * points) / Math.max(filled, 1));
    const share = (count) => Math.log(Math.max(count, 1)) / Math.log(full);
    const opacity = (count) => 255 * (PALEST_PIXEL + (1 - PALEST_PIXEL) * share(count));
    return Float32Array.from({ length: full + 1 }, (_, count) => opacity(count));
  }

  // A pixel has the colour of one of its points, as a blend would be a colour of no legend.
  function drawDensity({ data, width, height }, scene, projection, sharpness) {
    const isFine = sharpness >= FINE;
    const counts = countIntoBins(scene, projection, width, height);
    const [opacities, pixels] = [densityScale(counts), new Uint32Array(data.buffer)];
    const colours = Uint32Array.from(scene.paint.palette.map(channelsOf), ([red, green, blue]) => {
      return red | (green << 8) | (blue << 16);
    });
    const faded = scene.chosen ? 2 * scene.faded : 1;
    const spill = (pixel, halo) => {
      if (!counts[2 * pixel] && halo > pixels[pixel]) pixels[pixel] = halo;
    };
    for (let down = 0, pixel = 0; down < height; down++) {
      for (let across = 0; across < width; across++, pixel++) {
        const count = counts[2 * pixel];
        if (!count) continue;
        const uppermost = counts[2 * pixel + 1];
        const strength = uppermost >> 27 >= CHOSEN_LAYER ? 1 : faded;
        const opacity = strength * opacities[Math.min(count, opacities.length - 1)];
        const colour = colours[uppermost & 255];
        pixels[pixel] = colour | (opacity << 24);
        // A lone pixel could not be seen.
        const halo = (colour | (((isFine ? FINE_HALO : HALO) * opacity) << 24)) >>> 0;
        if (across) spill(pixel - 1, halo);
        if (across < width - 1) spill(pixel + 1, halo);
        if (down) spill(pixel - width, halo);
        if (down < height - 1) spill(pixel + width, halo);
        if (!isFine || !across || !down || across === width - 1 || down === height - 1) continue;
        spill(pixel - width - 1, halo);
        spill(pixel - width + 1, halo);
        spill(pixel + width - 1, halo);
        spill(pixel + width + 1, halo);
      }
    }
  }

  window.mapRaster = { discsInView, drawDiscs, drawDensity, opacityOf };
})();
