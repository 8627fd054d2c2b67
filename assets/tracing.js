// Copies a part of the page as plain SVG shapes and text, which slide programs can open.
(() => {
  const dash = (window.dash_clientside ??= {});
  const SKIPPED = ".settings, .status, .variant, .enlarge, .switch, .map-tools, .map-outline, .ring, .replay, .frames, .button, .readouts";
  const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const round = (value) => Math.round(value * 100) / 100;

  function shape(tag, attributes = {}, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) {
      made.setAttribute(name, typeof value === "number" ? round(value) : value);
    }
    made.append(...children);
    return made;
  }

  // A browser has ways to spell a colour that other programs do not know.
  function filled(colour) {
    probe.clearRect(0, 0, 1, 1);
    probe.fillStyle = colour;
    probe.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
    return alpha ? { fill: `rgb(${red},${green},${blue})`, "fill-opacity": alpha / 255 } : null;
  }

  class Tracing {
    group = shape("g");
    box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };

    add(made, { left, top, right, bottom }) {
      this.group.append(made);
      const { box } = this;
      this.box = { left: Math.min(box.left, left), top: Math.min(box.top, top), right: Math.max(box.right, right), bottom: Math.max(box.bottom, bottom) };
    }

    trace(part) {
      if (part.nodeType === Node.TEXT_NODE) return this.words(part);
      // An element with no box of its own counts as unseen, though its children are not.
      const isSeen = part.checkVisibility?.() || getComputedStyle(part).display === "contents";
      if (!isSeen || part.matches(SKIPPED)) return;
      const box = part.getBoundingClientRect();
      if (part.matches("svg")) return this.copy(part, box);
      if (part.matches("img")) return this.image(part, box);
      if (part.matches(".map-view")) this.points(part, box);
      if (part.matches(".panel, .tile, .tag, #compare-maps figure")) this.frame(part, box);
      if (!part.matches(".card")) this.ground(getComputedStyle(part), box);
      part.childNodes.forEach((child) => this.trace(child));
    }

    // Without one, the islands of two maps would seem to be of one.
    frame(part, box) {
      const { x, y, width } = box;
      const bottom = part.querySelector(".scores")?.getBoundingClientRect().bottom ?? box.bottom;
      const stroke = filled(getComputedStyle(part).borderTopColor).fill;
      this.add(shape("rect", { x, y, width, height: bottom - y, rx: 6, fill: "none", stroke }), { ...box.toJSON(), bottom });
    }

    ground(style, box) {
      const { x, y, width, height } = box;
      const paint = filled(style.backgroundColor);
      const stops = style.backgroundImage.match(/rgba?\([^)]+\)/g) ?? [];
      stops.forEach((colour, n) => {
        const step = width / stops.length;
        this.add(shape("rect", { x: x + n * step, y, width: step + 0.5, height, ...filled(colour) }), box);
      });
      if (style.clipPath.startsWith("polygon")) {
        const points = style.clipPath.match(/[\d.]+/g).map((share, n) => round(n % 2 ? y + (height * share) / 100 : x + (width * share) / 100));
        this.add(shape("polygon", { points: points.join(" "), ...paint, opacity: style.opacity }), box);
      } else if (paint) {
        const rx = style.borderRadius.endsWith("%") ? width / 2 : Math.min(parseFloat(style.borderRadius), height / 2);
        this.add(shape("rect", { x, y, width, height, rx, ...paint }), box);
      } else if (height < 4 && parseFloat(style.borderTopWidth)) {
        const dashes = { dashed: "4 3", dotted: "2 2" }[style.borderTopStyle] ?? "none";
        const pen = { stroke: filled(style.borderTopColor).fill, "stroke-width": height, "stroke-dasharray": dashes };
        this.add(shape("line", { x1: x, x2: x + width, y1: y + height / 2, y2: y + height / 2, ...pen }), box);
      }
    }

    words(text) {
      const style = getComputedStyle(text.parentElement);
      const [range, lines] = [new Range(), []];
      const clip = text.parentElement.closest("h2, h3, td, th, .legend-label, .differences > *")?.getBoundingClientRect();
      for (const { 0: word, index } of text.data.matchAll(/\S+/g)) {
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        const box = range.getBoundingClientRect();
        if (!box.width || box.left > clip?.right) continue;
        if (Math.abs(lines.at(-1)?.box.top - box.top) < 2) lines.at(-1).words.push(word);
        else lines.push({ box, words: [word] });
        lines.at(-1).right = box.right;
      }
      for (const { box, words, right } of lines) {
        const font = { "font-size": parseFloat(style.fontSize), "font-weight": style.fontWeight, ...filled(style.color) };
        const made = shape("text", { x: box.x, y: box.y + 0.8 * box.height, ...font }, words.join(" "));
        this.add(made, { left: box.left, top: box.top, bottom: box.bottom, right });
      }
    }

    copy(picture, box) {
      const copied = picture.cloneNode(true);
      copied.querySelectorAll(".draglayer, .hoverlayer, .zoomlayer, .readouts").forEach((layer) => layer.remove());
      copied.removeAttribute("style");
      copied.querySelectorAll("[style*=vector-effect]").forEach((line) => line.style.removeProperty("vector-effect"));
      for (const name of ["x", "y", "width", "height"]) copied.setAttribute(name, round(box[name]));
      // A map's own room is mostly empty, so its dots decide how far it can be enlarged.
      if (picture.closest(".map, .map-view")) this.group.append(copied);
      else this.add(copied, box);
    }

    image(picture, box) {
      if (!picture.naturalWidth) return;
      const canvas = Object.assign(document.createElement("canvas"), { width: picture.naturalWidth, height: picture.naturalHeight });
      canvas.getContext("2d").drawImage(picture, 0, 0);
      const { x, y, width, height } = box;
      this.add(shape("image", { x, y, width, height, href: canvas.toDataURL() }), box);
    }

    dots(list, box) {
      const { x, y, width, height } = box;
      const frame = shape("svg", { x, y, width, height });
      const inked = { left: x + width, top: y + height, right: x, bottom: y };
      for (const [cx, cy, r, fill, opacity] of list) {
        if (cx < 0 || cy < 0 || cx > width || cy > height) continue;
        Object.assign(inked, { left: Math.min(inked.left, x + cx - 14), top: Math.min(inked.top, y + cy - 14) });
        Object.assign(inked, { right: Math.max(inked.right, x + cx + 14), bottom: Math.max(inked.bottom, y + cy + 14) });
        frame.append(shape("circle", { cx, cy, r, fill, "fill-opacity": opacity }));
      }
      this.add(frame, inked);
    }

    // Too many to be shapes are a picture.
    points(map, box) {
      const list = map.dots();
      if (list) return this.dots(list, box);
      const { x, y, width, height } = box;
      const canvas = document.createElement("canvas");
      map.drawOn(canvas, 2);
      this.add(shape("image", { x, y, width, height, href: canvas.toDataURL() }), box);
    }
  }

  dash.tracing = {
    shape,

    // Scaled to fit a place on the slide, but by no more than `most`.
    fitted(parts, { x, y, width, height }, most = 4) {
      const tracing = new Tracing();
      parts.forEach((part) => tracing.trace(part));
      const { left, top, right, bottom } = tracing.box;
      if (!(right > left)) return shape("g");
      const scale = Math.min(width / (right - left), height / (bottom - top), most);
      const shift = [x + (width - scale * (right + left)) / 2, y + (height - scale * (bottom + top)) / 2];
      tracing.group.setAttribute("transform", `translate(${shift.map(round)}) scale(${scale})`);
      return tracing.group;
    },
  };
})();
