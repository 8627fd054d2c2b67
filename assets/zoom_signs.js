// A zoomed map says when it shows none of the selected rows, or no row at all, and offers a way.
(() => {
  // The first of the points that count, and whether any of them is in view.
  function lookFor(map, chosen) {
    const [{ xy }, { scale, left, top }] = [map.scene, map.projection()];
    const { width, height } = map.size;
    let [first, count] = [null, 0];
    for (let place = 0; place < xy.length / 2; place++) {
      if (chosen && !chosen[place]) continue;
      const x = left + scale * xy[2 * place];
      const y = top - scale * xy[2 * place + 1];
      if (x >= 0 && x <= width && y >= 0 && y <= height) return null;
      first ??= place;
      count += 1;
    }
    return count ? { first, count } : null;
  }

  function signFor(map) {
    const { chosen } = map.scene;
    const unseen = lookFor(map, chosen);
    const showAll = () => map.zoomTo(null);
    if (!unseen) return null;
    if (!chosen) return { textContent: "No rows here. Show the whole map", onclick: showAll };
    if (unseen.count > 1) {
      return { textContent: "The selected rows are out of view. Show them", onclick: showAll };
    }
    const goThere = () => map.centreOn(...map.pixelAt(unseen.first), 1);
    return { textContent: "The selected row is out of view. Go to it", onclick: goThere };
  }

  document.addEventListener("map-drawn", ({ target: map }) => {
    const sign = map.zoom && map.scene && signFor(map);
    const button = map.querySelector(".zoom-sign") ?? document.createElement("button");
    if (!sign) return button.remove();
    Object.assign(button, sign, { className: "button zoom-sign" });
    if (!button.isConnected) map.append(button);
  });
})();
