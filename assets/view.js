// Keeps the URL in step with the controls.
(() => {
  const dash = (window.dash_clientside ??= {});
  let dataset = null;
  // Entries of the history with one step differ by what was set by hand, so Back only turns the tab.
  let step = history.state?.step ?? Math.random();
  const [PAUSE_MS, MOST_PAUSES] = [50, 400];
  const quiet = new Set();

  function writeUrl({ reference, ...settings }, choices, edit) {
    // No colour is a choice, and so is spelled out.
    const isSet = ([name, value]) => value != null && (value !== "" || name === "colour");
    const rest = new URLSearchParams(Object.entries({ ...settings, zoom: dash.zooms.text() }).filter(isSet));
    const before = new URLSearchParams(location.search);
    const isElsewhere = before.get("data") !== reference.dataset || before.get("tab") !== settings.tab;
    const isNew = dataset !== null && !edit?.isBack;
    if (edit?.isBack) step = history.state?.step;
    else if (isNew && (edit?.link || dataset !== reference.dataset)) step = Math.random();
    dataset = reference.dataset;
    // A presentation has steps of its own.
    history[isNew && isElsewhere && !document.querySelector(".presenting") ? "pushState" : "replaceState"]({ step }, "", `?data=${dataset}&${choices}&${rest}`);
  }

  dash.view = {
    update(opened, saved, answered) {
      if (!opened) throw dash.PreventUpdate;
      const { inputs_list: inputs, triggered } = dash.callback_context;
      const changed = triggered.map((input) => input.prop_id);
      const edit = dash.edits.answeredBy(answered);
      const view = { reference: opened.reference };
      for (const { id, value } of inputs.slice(3)) view[id] = value;
      Object.assign(view, saved?.key === opened.key ? saved.link : opened.link);
      // An overlay would hide the colour that was just chosen.
      if (changed.join() === "colour.value") dash.set_props("overlay", { value: "none" });
      // What was said of one column's labels does not hold for another's.
      if (changed.join() === "islands.value" && view.origin) dash.set_props("origin", { value: "" });
      const byHand = changed.length === 1 && changed[0].endsWith(".value") && !quiet.delete(changed[0]);
      if (byHand && !dash.connection.isInTrouble()) dash.set_props("notice", { children: "" });
      for (const part of [dash.zooms, dash.scrolls]) {
        if (edit && "link" in edit) part.open(edit.link);
        else if (edit || byHand) part.release();
      }
      document.documentElement.removeAttribute("data-selecting");
      if (dataset === null) dash.viewSets.begin(view.deck);
      if (dataset !== view.reference.dataset) {
        dash.set_props("search", { value: "" });
        dash.set_props("search-answer", { children: "" });
      }
      if (changed.includes("opened.data")) dash.page.renderNote(opened.note);
      document.title = `${opened.name} · mapcheck`;
      Object.assign(dash.view, { now: view, opened, stops: opened.stops });
      writeUrl(view, opened.query, edit);
      if (edit) setTimeout(dash.edits.carryOn);
      return [view, view.tab];
    },

    // As the page's own doing, which leaves a notice standing.
    setQuietly(name, value) {
      if (window.dash_component_api.getLayout(name).props.value === value) return;
      quiet.add(`${name}.value`);
      dash.set_props(name, { value });
    },

    // Waits until the link and the page are what the controls say. False while they cannot be.
    async hasCaughtUp() {
      const isBehind = () => !dash.view.now || document.querySelector("[data-editing], [data-selecting], #tabs[data-busy]");
      for (let n = 0; n < MOST_PAUSES && isBehind() && !dash.connection.isInTrouble(); n++) {
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      }
      if (dash.connection.isInTrouble()) return false;
      if (isBehind()) dash.set_props("notice", { children: "The page has not caught up with its controls yet. Try again in a moment." });
      return !isBehind();
    },

    // The address, with a zoom that may not have reached it yet, and how far its lists are scrolled.
    link() {
      dash.zooms.write();
      return new URL(location.href + dash.scrolls.query());
    },
  };

  addEventListener("popstate", ({ state }) => {
    if (state?.step === step) dash.set_props("tab", { value: new URLSearchParams(location.search).get("tab") });
    else dash.edits.send({ link: location.search, isBack: true });
  });
})();
