// Hover, click, lasso, pan and zoom on a map. What they mean is for whoever hears its events:
// "map-hover" and "map-click", with a point's place or null, and "map-lasso", with a byte for each.
(() => {
  const SHORTEST_DRAG = 5;
  const WHEEL_PIXELS_TO_DOUBLE = 250;
  const PIXELS_PER_WHEEL_LINE = 30;
  const TOOLS = {
    lasso: [
      "Lasso. Shift adds to the selection",
      "M5 10.5C1 9.5 1 3 8 3s7 7.5 0 7.5C3 10.5 7 14 3.5 14",
    ],
    pan: ["Pan", "M8 1.5v13M1.5 8h13M6 3.5l2-2 2 2M6 12.5l2 2 2-2M3.5 6l-2 2 2 2M12.5 6l2 2-2 2"],
    zoom: ["Zoom to a box", "M2 6.5a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0M10 10l4 4"],
    whole: ["Show the whole map", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4"],
  };

  function toolbar(map) {
    const { shape } = window.mapMarks;
    const buttons = Object.entries(TOOLS).map(([tool, [title, d]]) => {
      const button = Object.assign(document.createElement("button"), { title, ariaLabel: title });
      button.dataset.tool = tool;
      button.appendChild(shape("svg", { viewBox: "0 0 16 16" })).append(shape("path", { d }));
      button.onclick = () => (tool === "whole" ? map.zoomTo(null) : take(tool));
      return button;
    });
    function take(tool) {
      map.dataset.tool = tool;
      for (const button of buttons.slice(0, -1)) button.ariaPressed = button.dataset.tool === tool;
    }
    take("lasso");
    const bar = Object.assign(document.createElement("div"), { className: "map-tools" });
    bar.append(...buttons);
    return bar;
  }

  const boxOf = ([[x1, y1], ...rest]) => {
    const [x2, y2] = rest.at(-1);
    return [
      [x1, y1],
      [x2, y1],
      [x2, y2],
      [x1, y2],
    ];
  };

  function listen(map) {
    const { canvas } = map;
    const outline = window.mapMarks.shape("polygon");
    const layer = window.mapMarks.shape("svg", { class: "map-outline" });
    layer.append(outline);
    map.append(layer, toolbar(map));
    let drag = null;

    const tell = (name, detail) =>
      map.dispatchEvent(new CustomEvent(`map-${name}`, { bubbles: true, detail }));
    const within = ({ clientX, clientY }) => {
      const { left, top } = map.getBoundingClientRect();
      return [clientX - left, clientY - top];
    };
    const endDrag = () => {
      drag = null;
      outline.removeAttribute("points");
    };

    canvas.onpointerdown = (event) => {
      if (!map.scene || event.button > 1) return;
      if (event.button) event.preventDefault();
      canvas.setPointerCapture(event.pointerId);
      drag = { tool: event.button ? "pan" : map.dataset.tool, path: [within(event)] };
    };
    canvas.onpointermove = (event) => {
      const [x, y] = within(event);
      tell("hover", { place: drag || !map.scene ? null : map.placeNear(x, y), mouse: event });
      if (!drag) return;
      const [[startX, startY], [lastX, lastY]] = [drag.path[0], drag.path.at(-1)];
      drag.hasMoved ||= Math.hypot(x - startX, y - startY) > SHORTEST_DRAG;
      if (!drag.hasMoved) return;
      drag.path.push([x, y]);
      if (drag.tool === "pan") map.shift(x - lastX, y - lastY);
      else outline.setAttribute("points", drag.tool === "zoom" ? boxOf(drag.path) : drag.path);
    };
    canvas.onpointerup = (event) => {
      const { tool, path, hasMoved } = drag ?? {};
      endDrag();
      if (!path || !map.scene) return;
      if (!hasMoved) tell("click", { place: map.placeNear(...path[0]), mouse: event });
      else if (tool === "lasso") tell("lasso", { inside: map.inside(path), mouse: event });
      else if (tool === "zoom") map.zoomToBox(path[0], path.at(-1));
    };
    canvas.onpointercancel = endDrag;
    canvas.onpointerleave = () => tell("hover", { place: null });
    canvas.ondblclick = (event) => {
      if (map.zoom) map.zoomTo(null);
      else if (map.scene && map.placeNear(...within(event)) === null) tell("clear");
    };
    const magnify = (event) => {
      // In a page that scrolls, the wheel is the page's.
      if (!map.scene || (map.scrollsWithPage && !event.ctrlKey && !event.metaKey)) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode ? PIXELS_PER_WHEEL_LINE : 1);
      map.magnify(2 ** (-pixels / WHEEL_PIXELS_TO_DOUBLE), ...within(event));
      tell("hover", { place: null });
    };
    canvas.addEventListener("wheel", magnify, { passive: false });
  }

  window.mapGestures = { listen };
})();
