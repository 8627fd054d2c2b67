// Keeps the URL in step with the controls.
(() => {
  const dash = (window.dash_clientside ??= {});
  let dataset = null;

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
      if (byHand && !dash.polling.isOffline) dash.set_props("notice", { children: "" });
      dash.present.notice(view, dataset === null);
      if (dataset !== view.reference.dataset) {
        dash.set_props("search", { value: "" });
        dash.set_props("search-answer", { children: "" });
      }
      if (changed.includes("opened.data")) dash.page.renderNote(opened.note);
      document.title = `${opened.name} · mapcheck`;
      Object.assign(dash.view, { now: view, stops: opened.stops });
      writeUrl(view, opened.query);
      return [view, view.tab];
    },
  };

  addEventListener("popstate", () => location.reload());
})();
