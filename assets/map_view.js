// One map on screen: its picture, its marks, its zoom, and where its points are.
// map_raster.js describes a scene. It may also have `marks`, and a `revision` that zoom lasts for.
(() => {
  const MARGIN = 0.05;
  const HOVER_PIXELS = 12;
  const MOST_ZOOM = 1e6;
  const LARGEST_RADIUS = 4.5;
  const extents = new WeakMap();
  const sizes = new ResizeObserver((entries) => {
    for (const { target, contentRect } of entries) target.resize(contentRect);
  });

  function extentOf(xy) {
    if (!extents.has(xy)) {
      let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
      for (let n = 0; n < xy.length; n += 2) {
        if (xy[n] < left) left = xy[n];
        if (xy[n] > right) right = xy[n];
        if (xy[n + 1] < bottom) bottom = xy[n + 1];
        if (xy[n + 1] > top) top = xy[n + 1];
      }
      const [x, y] = [(left + right) / 2, (bottom + top) / 2];
      extents.set(xy, { x, y, across: right - left, up: top - bottom });
    }
    return extents.get(xy);
  }

  class MapView extends HTMLElement {
    scene = null;
    // The middle of the view, and how many times closer it is than the whole map; or null.
    zoom = null;
    size = { width: 0, height: 0 };
    isInteractive = true;
    scrollsWithPage = false;

    connectedCallback() {
      if (!this.canvas) {
        this.canvas = document.createElement("canvas");
        this.marks = window.mapMarks.shape("svg", { class: "map-marks" });
        this.ring = Object.assign(document.createElement("div"), { className: "ring" });
        this.classList.add("map-view");
        this.append(this.canvas, this.marks, this.ring);
        if (this.isInteractive) window.mapGestures.listen(this);
      }
      sizes.observe(this);
    }

    disconnectedCallback() {
      sizes.unobserve(this);
    }

    resize({ width, height }) {
      this.size = { width, height };
      this.draw();
    }

    show(scene) {
      const before = this.scene;
      this.scene = scene;
      if (scene && (!this.wasShown || scene.revision !== this.revision)) {
        const detail = { isFirst: !this.wasShown };
        Object.assign(this, { wasShown: true, revision: scene.revision });
        this.setZoom(null);
        this.dispatchEvent(new CustomEvent("map-replaced", { bubbles: true, detail }));
      }
      const parts = ["xy", "paint", "chosen", "faded"];
      this.drawSoon(parts.every((part) => scene?.[part] === before?.[part]));
    }

    drawSoon(onlyMarks = false) {
      this.isDrawn &&= onlyMarks;
      this.request ??= requestAnimationFrame(() => this.draw(this.isDrawn));
    }

    draw(onlyMarks = false) {
      cancelAnimationFrame(this.request);
      this.request = null;
      if (!this.size.width || !this.size.height) return;
      if (!onlyMarks) this.drawOn(this.canvas, devicePixelRatio);
      this.isDrawn = true;
      const pixelOf = this.scene && this.pixelOf;
      const marks = this.scene?.marks ?? [];
      this.marks.replaceChildren(...marks.map((mark) => window.mapMarks.pathOf(mark, pixelOf)));
      this.dispatchEvent(new Event("map-drawn", { bubbles: true }));
    }

    drawOn(canvas, sharpness) {
      const [width, height] = ["width", "height"].map((n) => Math.ceil(this.size[n] * sharpness));
      if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
      // Kept in memory: a canvas that is meant for a GPU is slow where there is none.
      const pen = canvas.getContext("2d", { willReadFrequently: true });
      const image = pen.createImageData(width, height);
      if (this.scene) {
        const { drawDiscs, drawDensity } = window.mapRaster;
        const [places, projection] = [this.discs(), this.projection(sharpness)];
        if (!places) drawDensity(image, this.scene, projection, sharpness);
        else
          drawDiscs(image, this.scene, projection, places, sharpness * this.radius(places.length));
      }
      pen.putImageData(image, 0, 0);
    }

    discs() {
      const { width, height } = this.size;
      return window.mapRaster.discsInView(
        this.scene,
        this.projection(),
        width,
        height,
        LARGEST_RADIUS,
      );
    }

    // Smaller among more points, and in less room.
    radius(count) {
      const room = Math.sqrt(Math.min(this.size.width, this.size.height) / 330);
      const usual = Math.min(Math.max(17 / count ** 0.27, 1), LARGEST_RADIUS);
      return Math.max(usual * Math.min(room, 1.25), 0.9);
    }

    // Each as x, y, radius, colour and opacity, for a figure; or null where they are too many.
    dots() {
      if (!this.scene) return [];
      const [{ paint }, places] = [this.scene, this.discs()];
      const dot = (place) => [
        ...this.pixelAt(place),
        this.radius(places.length),
        paint.palette[paint.codes[place]],
        window.mapRaster.opacityOf(this.scene, place),
      ];
      return places && Array.from(places, dot);
    }

    get wholeScale() {
      const { across, up } = extentOf(this.scene.xy);
      const scale = (1 - 2 * MARGIN) * Math.min(this.size.width / across, this.size.height / up);
      return Number.isFinite(scale) ? scale : 1;
    }

    projection(sharpness = 1) {
      const { x, y, by = 1 } = this.zoom ?? extentOf(this.scene.xy);
      const scale = sharpness * by * this.wholeScale;
      const [left, top] = [this.size.width, this.size.height].map((side) => (sharpness * side) / 2);
      return { scale, left: left - scale * x, top: top + scale * y };
    }

    get pixelOf() {
      const { scale, left, top } = this.projection();
      return (x, y) => [left + scale * x, top - scale * y];
    }

    pixelAt(place) {
      return this.pixelOf(this.scene.xy[2 * place], this.scene.xy[2 * place + 1]);
    }

    // Evenly through the points, for whatever is to keep clear of them.
    somePixels(count) {
      const step = Math.ceil(this.scene.xy.length / 2 / count);
      const length = Math.floor(this.scene.xy.length / 2 / step);
      return Array.from({ length }, (_, n) => this.pixelAt(n * step));
    }

    placeNear(across, down) {
      const [{ xy }, { scale, left, top }] = [this.scene, this.projection()];
      let [nearest, least] = [null, HOVER_PIXELS ** 2];
      for (let n = 0; n < xy.length; n += 2) {
        const away = (left + scale * xy[n] - across) ** 2 + (top - scale * xy[n + 1] - down) ** 2;
        if (away >= least) continue;
        nearest = n / 2;
        least = away;
      }
      return nearest;
    }

    // A byte for each point: whether it is in view and within these corners.
    inside(corners) {
      const [width, height] = [Math.ceil(this.size.width), Math.ceil(this.size.height)];
      const pen = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
      for (const corner of corners) pen.lineTo(...corner);
      pen.fill();
      const { data } = pen.getImageData(0, 0, width, height);
      const [{ xy }, { scale, left, top }] = [this.scene, this.projection()];
      const found = new Uint8Array(xy.length / 2);
      for (let place = 0; place < found.length; place++) {
        const x = left + scale * xy[2 * place];
        const y = top - scale * xy[2 * place + 1];
        if (x >= 0 && x < width && y >= 0 && y < height) {
          found[place] = data[4 * ((y | 0) * width + (x | 0)) + 3] >> 7;
        }
      }
      return found;
    }

    ringAt(place) {
      const isShown = place !== null && this.scene && this.size.width;
      this.ring.style.display = isShown ? "block" : "none";
      if (!isShown) return;
      const [x, y] = this.pixelAt(place);
      Object.assign(this.ring.style, { left: `${x}px`, top: `${y}px` });
    }

    setZoom(zoom) {
      this.zoom = zoom && { ...zoom, by: Math.min(zoom.by, MOST_ZOOM) };
      this.toggleAttribute("data-zoomed", Boolean(zoom));
    }

    zoomTo(zoom) {
      this.setZoom(zoom);
      this.drawSoon();
      this.dispatchEvent(new Event("map-zoomed", { bubbles: true }));
    }

    // So that all within `reach` of a spot is in view.
    closeIn(x, y, reach) {
      const side = Math.min(this.size.width, this.size.height);
      if (side) this.zoomTo({ x, y, by: side / (2 * reach * this.wholeScale) });
    }

    // The pixel (across, down) becomes the middle, and the view is `times` closer.
    centreOn(across, down, times) {
      const { scale, left, top } = this.projection();
      const by = times * (this.zoom?.by ?? 1);
      this.zoomTo({ x: (across - left) / scale, y: (top - down) / scale, by });
    }

    shift(across, down) {
      this.centreOn(this.size.width / 2 - across, this.size.height / 2 - down, 1);
    }

    // About a pixel. Zooming all the way out puts the map back in the middle.
    magnify(asked, across, down) {
      const by = this.zoom?.by ?? 1;
      const times = Math.min(asked, MOST_ZOOM / by);
      if (by * times <= 1) return this.zoomTo(null);
      const { width, height } = this.size;
      this.centreOn(
        across + (width / 2 - across) / times,
        down + (height / 2 - down) / times,
        times,
      );
    }

    zoomToBox([x1, y1], [x2, y2]) {
      const { width, height } = this.size;
      const times = Math.min(width / Math.abs(x2 - x1), height / Math.abs(y2 - y1));
      if (Number.isFinite(times)) this.centreOn((x1 + x2) / 2, (y1 + y2) / 2, times);
    }
  }

  customElements.define("mc-map", MapView);
  window.MapView = MapView;
})();
