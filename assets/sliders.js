// Makes the sliders of the fits move from stop to stop as they are dragged, and checks typed values.
(() => {
  const dash = (window.dash_clientside ??= {});
  const KEYS = { ArrowLeft: -1, ArrowDown: -1, PageDown: -1, ArrowRight: 1, ArrowUp: 1, PageUp: 1 };

  function sliderAt(target) {
    const id = target.closest?.(".dash-slider-root")?.closest("[id]").id;
    const stops = dash.view.stops?.[id];
    return stops?.length > 1 ? { id, stops, root: document.getElementById(id) } : null;
  }

  function moveTo(id, value) {
    if (value !== undefined && value !== dash.view.now[id]) dash.set_props(id, { value });
  }

  function drag(event) {
    const slider = event.button === 0 && sliderAt(event.target);
    if (!slider) return;
    event.stopPropagation();
    event.preventDefault();
    const { id, stops, root } = slider;
    root.querySelector("[role=slider]").focus();
    const track = root.querySelector(".dash-slider-track").getBoundingClientRect();
    function follow({ clientX }) {
      const at = stops[0] + ((clientX - track.left) / track.width) * (stops.at(-1) - stops[0]);
      moveTo(id, stops.reduce((a, b) => (Math.abs(b - at) < Math.abs(a - at) ? b : a)));
    }
    // Taking hold of the handle moves nothing, though it may stand between two stops.
    if (!event.target.closest("[role=slider]")) follow(event);
    const held = new AbortController();
    addEventListener("pointermove", follow, { signal: held.signal });
    for (const end of ["pointerup", "pointercancel"]) {
      addEventListener(end, () => held.abort(), { signal: held.signal });
    }
  }

  function nudge(event) {
    const slider = event.key in KEYS && sliderAt(event.target);
    if (!slider) return;
    event.stopPropagation();
    event.preventDefault();
    const { id, stops } = slider;
    const now = dash.view.now[id];
    moveTo(id, KEYS[event.key] > 0 ? stops.find((s) => s > now) : stops.findLast((s) => s < now));
  }

  document.addEventListener("pointerdown", drag, true);
  document.addEventListener("keydown", nudge, true);

  // A slider takes a typed number only when its box loses the focus.
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches(".dash-range-slider-input")) target.blur();
  });

  // It would also round the number, cut it to its range, or take an empty box for a value.
  function checkTyped(event) {
    const box = event.target;
    if (!box.matches?.(".dash-range-slider-input")) return;
    const slider = box.closest(".slider").querySelector("[id]");
    const now = dash.view.now[slider.id];
    const typed = box.value === "" ? now : Number(box.value);
    if (typed !== now && box.checkValidity()) return;
    event.stopPropagation();
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, now);
    box.dispatchEvent(new Event("input", { bubbles: true }));
    if (typed === now) return;
    dash.edits.send({ typed: { [slider.id]: typed } });
  }
  document.addEventListener("focusout", checkTyped, true);
})();
