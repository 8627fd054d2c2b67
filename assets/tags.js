// Writes the names of groups on the maps, and keeps them in place through zooms and resizes.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const POINTS_SAMPLED = 800;
  const PADDING = 5;
  const FORMS = ["full", "brief", "bare"];
  const laidOut = new WeakMap();
  let sharedTags = {};

  const { node } = dash.page;

  function tagElement({ name, label, brief, mark, verdict, pictures }) {
    const isSign = mark?.length === 1;
    const [tag] = dash.page.build(
      node(
        "div",
        { className: `tag ${verdict ?? ""}` },
        node(
          "span",
          { className: "tag-words" },
          name ? node("b", {}, name) : null,
          label ? node("span", { className: "tag-label" }, label) : null,
          label ? node("span", { className: "tag-brief" }, brief) : null,
          isSign ? node("span", { className: "tag-mark" }, mark) : null,
        ),
        pictures.map((position) => node("mc-picture", { "data-position": position })),
        mark && !isSign ? node("span", { className: "tag-mark" }, mark) : null,
      ),
    );
    return tag;
  }

  function sizeAs(tag, form) {
    tag.dataset.form = form;
    tag.style.width = "";
    // A box whose words have wrapped stays as wide as it may be, and would hide more points.
    const parts = [...tag.querySelectorAll(".tag-words > *, mc-picture, .tag-mark")];
    const lines = parts.flatMap((part) => [...part.getClientRects()]);
    const reach = Math.max(...lines.map(({ right }) => right)) - tag.getBoundingClientRect().left;
    tag.style.width = `${Math.ceil(reach) + PADDING + 1}px`;
    return [tag.offsetWidth, tag.offsetHeight];
  }

  function layOut(map, view, tags, layer) {
    const [inPixels, points] = [view.pixelOf, view.somePixels(POINTS_SAMPLED)];
    const elements = [...layer.querySelectorAll(".tag")];
    const wanted = tags.map((tag, n) => ({
      anchor: inPixels(tag.x, tag.y),
      sizes: FORMS.slice(0, tag.name ? 3 : 2).map((form) => sizeAs(elements[n], form)),
    }));
    const room = { width: map.clientWidth, height: map.clientHeight, points };
    const stroke = getComputedStyle(layer).color;
    const lines = window.placeTags(wanted, room).map((place, n) => {
      elements[n].dataset.form = place ? FORMS[place.form] : "none";
      if (!place) return null;
      elements[n].style.width = `${place.right - place.left}px`;
      Object.assign(elements[n].style, { left: `${place.left}px`, top: `${place.top}px` });
      const [[x1, y1], [x2, y2]] = [wanted[n].anchor, place.end];
      const dot = node("rect", { x: x1 - 2, y: y1 - 2, width: 4, height: 4, fill: stroke });
      return [node("line", { x1, y1, x2, y2, stroke }), dot];
    });
    layer.firstChild.replaceChildren(...dash.page.build(lines, true));
  }

  function update(map) {
    const view = map.querySelector(".points mc-map");
    const scene = view?.size.width ? view.scene : null;
    const tags = map.closest("#maps-tab") ? sharedTags[scene?.revision] : scene?.tags;
    const before = laidOut.get(map);
    if (!tags) {
      before?.layer.remove();
      laidOut.delete(map);
      return;
    }
    const { dataset, className } = document.documentElement;
    const frame = JSON.stringify([view.projection(), view.size, dataset.theme, className]);
    if (before?.tags === tags && before.frame === frame) return;
    const shown = tags.filter(({ name, label, pictures }) => name || label || pictures.length);
    let layer = before?.layer;
    if (before?.tags !== tags) {
      layer?.remove();
      [layer] = dash.page.build(node("div", { className: "tags" }, node("svg", {})));
      layer.append(...shown.map(tagElement));
      map.querySelector(".points").after(layer);
    }
    laidOut.set(map, { tags, frame, layer });
    layOut(map, view, shown, layer);
  }

  document.addEventListener("map-drawn", ({ target }) => {
    const map = target.closest(".points")?.closest(".map");
    if (map) update(map);
  });

  dash.tags = {
    // Of the Maps tab, by the key of each map.
    share(tags) {
      sharedTags = tags ?? {};
      for (const map of document.querySelectorAll("#maps-tab .map")) update(map);
    },
  };
})();
