// Where name tags go on a map, so that they hide no other tag and few points.
// The dashboard uses it, and it is copied into each report.
(() => {
  const WAYS = Array.from({ length: 12 }, (_, n) => (Math.PI * (n - 3)) / 6);
  const DISTANCES = [6, 20, 40, 66, 100, 140];
  const GAP = 3;
  // Where the fullest forms would cover more, all start from their second, and once those have
  // covered as much, the rest start from their third.
  const MOST_OF_THE_MAP = 0.14;
  // What a place costs, in shares of the points hidden.
  const PER_PIXEL_AWAY = 0.0003;
  const PER_ANCHOR_HIDDEN = 0.2;

  const holds = (box, [x, y]) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
  const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

  const touch = (a, b) =>
    a.left < b.right + GAP &&
    b.left < a.right + GAP &&
    a.top < b.bottom + GAP &&
    b.top < a.bottom + GAP;

  function* placesAround([x, y], [width, height], room) {
    if (width > room.width || height > room.height) return;
    for (const distance of DISTANCES) {
      for (const way of WAYS) {
        const across = x + Math.cos(way) * (width / 2 + distance) - width / 2;
        const down = y + Math.sin(way) * (height / 2 + distance) - height / 2;
        const left = clamp(across, 0, room.width - width);
        const top = clamp(down, 0, room.height - height);
        yield { left, top, right: left + width, bottom: top + height, distance };
      }
    }
  }

  function bestPlace(anchor, size, scene, taken) {
    let best = null;
    for (const box of placesAround(anchor, size, scene)) {
      if (taken.some((other) => touch(box, other))) continue;
      const hidden = (points) => points.filter((point) => holds(box, point)).length;
      const cost =
        hidden(scene.points) / (scene.points.length || 1) +
        PER_ANCHOR_HIDDEN * hidden(scene.anchors) +
        PER_PIXEL_AWAY * box.distance;
      if (!best || cost < best.cost) best = { ...box, cost };
    }
    return best;
  }

  // Each tag has an `anchor` and the `sizes` of its forms, the fullest first, all in pixels.
  // They choose in turn. One whose anchor is out of view, or that finds no room, gets null.
  window.placeTags = (tags, { width, height, points }) => {
    const view = { left: 0, top: 0, right: width, bottom: height };
    const scene = { width, height, points, anchors: tags.map(({ anchor }) => anchor) };
    const taken = [];
    const area = ([across, down]) => across * down;
    const inView = tags.filter(({ anchor }) => holds(view, anchor));
    let room = MOST_OF_THE_MAP * width * height;
    const isCrowded = inView.reduce((sum, { sizes }) => sum + area(sizes[0]), 0) > room;
    return tags.map(({ anchor, sizes }) => {
      const firstForm = isCrowded ? (room > 0 ? 1 : 2) : 0;
      for (const [form, size] of holds(view, anchor) ? sizes.entries() : []) {
        const box = form >= firstForm && bestPlace(anchor, size, scene, taken);
        if (!box) continue;
        taken.push(box);
        room -= area(size);
        const end = [clamp(anchor[0], box.left, box.right), clamp(anchor[1], box.top, box.bottom)];
        return { ...box, form, end };
      }
      return null;
    });
  };
})();
