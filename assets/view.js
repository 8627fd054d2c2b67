// Keeps the URL in step with the controls, and asks after running fits.
(() => {
  const dash = (window.dash_clientside ??= {});
  const FITS = ["reference", "perplexity", "n_neighbors", "min_dist", "init", "seed", "gradient", "densmap"];
  const SILENCE_MS = 5000;
  const OFFLINE = "The server is not answering. This page carries on when it is back.";
  const viewer = Math.random().toString(36).slice(2);
  let turn = 0;
  let asked = null;
  let dataset = null;
  let waitingSince = null;
  let offline = false;

  function poll(retry = false) {
    waitingSince = Date.now();
    dash.set_props("poll", { data: { retry, stamp: Math.random() } });
  }

  function writeUrl({ reference, ...settings }, choices) {
    // No colour is a choice, and so is spelled out.
    const isSet = ([name, value]) => value != null && (value !== "" || name === "colour");
    const rest = new URLSearchParams(Object.entries(settings).filter(isSet));
    const another = dataset !== null && dataset !== reference.dataset;
    dataset = reference.dataset;
    history[another ? "pushState" : "replaceState"](null, "", `?data=${dataset}&${choices}&${rest}`);
  }

  dash.view = {
    update(opened, saved) {
      if (!opened) throw dash.PreventUpdate;
      const { inputs_list: inputs, triggered } = dash.callback_context;
      const changed = triggered.map((input) => input.prop_id);
      const view = { reference: opened.reference };
      for (const { id, value } of inputs.slice(2)) view[id] = value;
      Object.assign(view, saved?.key === opened.key ? saved.link : opened.link);
      // An overlay would hide the colour that was just chosen.
      if (changed.join() === "colour.value") dash.set_props("overlay", { value: "none" });
      // What was said of one column's labels does not hold for another's.
      if (changed.join() === "islands.value" && view.origin) dash.set_props("origin", { value: "" });
      const byHand = changed.length === 1 && changed[0].endsWith(".value") && changed[0] !== "deck.value";
      if (byHand && !offline) dash.set_props("notice", { children: "" });
      dash.present.notice(view, dataset === null);
      if (dataset !== view.reference.dataset) {
        dash.set_props("search", { value: "" });
        dash.set_props("search-answer", { children: "" });
      }
      if (changed.includes("opened.data")) dash.page.renderNote(opened.note);
      document.title = `${opened.name} · mapcheck`;
      Object.assign(dash.view, { now: view, stops: opened.stops });
      writeUrl(view, opened.query);

      const fits = Object.fromEntries(FITS.map((name) => [name, view[name]]));
      let request = dash.no_update;
      if (JSON.stringify(fits) !== asked) {
        asked = JSON.stringify(fits);
        waitingSince = Date.now();
        request = { ...fits, viewer, turn: ++turn };
      }
      return [view, request, view.tab, view.init === "random"];
    },

    follow(pending) {
      if (pending?.settling !== undefined) dash.frames.watch(pending.again ? pending.settling : null);
      if (pending?.again) poll();
      else waitingSince = null;
    },
  };

  // A request that is lost would otherwise end the chain of polls for good.
  setInterval(async () => {
    if (waitingSince === null || Date.now() - waitingSince < SILENCE_MS) return;
    waitingSince = Date.now();
    const up = await fetch("healthz").then((answer) => answer.ok, () => false);
    if (up === offline) dash.set_props("notice", { children: up ? "" : OFFLINE });
    offline = !up;
    if (up) poll();
  }, 1000);

  addEventListener("popstate", () => location.reload());
  document.addEventListener("click", ({ target }) => {
    if (target.closest(".retry")) poll(true);
  });
})();
