// Asks for the evidence on the open tab, and follows it as it comes.
(() => {
  const dash = (window.dash_clientside ??= {});
  const MEASURES = ["instability", "density", "residual"];
  const POINTING = ["k", "colour", "row", "selection"];
  // A study that was cancelled stays so while only these change.
  const LOOKING = [...POINTING, "island", "against", "remedy", "guess", "origin"];
  const SILENCE_MS = 8000;
  const viewer = `evidence-${Math.random().toString(36).slice(2)}`;
  const seen = {};
  let asked = { view: null, turn: 0, running: true };
  let patience = SILENCE_MS;
  let timer = null;

  const without = (view, names) =>
    view && Object.fromEntries(Object.entries(view).filter(([name]) => !names.includes(name)));
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const mark = (name, on) => document.getElementById("tabs").toggleAttribute(`data-${name}`, on);

  function send(retry = false) {
    dash.set_props("asked", { data: { ...asked, viewer, seen: { ...seen }, retry, stamp: Math.random() } });
    clearTimeout(timer);
    // A request that is lost would otherwise end the chain of polls for good.
    if (asked.view) timer = setTimeout(send, (patience *= 1.5));
  }

  function change(parts, retry = false) {
    asked = { ...asked, ...parts, turn: asked.turn + 1 };
    send(retry);
  }

  function partThatMatters(shown) {
    const whole = without(shown, ["deck", "only"]);
    if (whole?.tab === "maps") return MEASURES.includes(whole.overlay) ? without(whole, POINTING) : null;
    if (whole?.tab === "islands") return without(whole, [...POINTING, "overlay"]);
    return whole && whole.tab !== "data" ? without(whole, ["overlay"]) : null;
  }

  dash.following = {
    ask(whole, theme) {
      const view = partThatMatters(whole);
      if (same([view, theme], [asked.view, asked.theme]) || !(view || asked.view)) return;
      if (seen.measures && view?.overlay !== asked.view?.overlay) {
        delete seen.measures;
        dash.set_props("measures", { data: null });
      }
      mark("busy", Boolean(view));
      mark("measuring", view?.tab === "maps");
      mark("remedying", Boolean(view?.remedy));
      const isSameStudy = same(without(view, LOOKING), without(asked.view, LOOKING));
      change({ view, theme, running: asked.running || !isSameStudy });
    },

    render(answer) {
      if (answer?.turn !== asked.turn) return;
      clearTimeout(timer);
      patience = SILENCE_MS;
      for (const [id, tree] of Object.entries(answer.trees)) dash.page.render(tree, id);
      for (const [id, props] of Object.entries(answer.props)) dash.set_props(id, props);
      Object.assign(seen, answer.stamps);
      mark("busy", false);
      mark("waiting", answer.again);
      if (answer.again) send();
    },
  };

  document.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-run]")?.dataset.run;
    if (action) change({ running: action !== "cancel" }, action === "retry");
  });
})();
