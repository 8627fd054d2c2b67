// Saved views, and the presentation that steps through them.
(() => {
  const dash = (window.dash_clientside ??= {});
  const root = document.documentElement;
  const STEPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 };
  const byId = (id) => document.getElementById(id);
  const { node } = dash.page;
  const isOn = () => root.classList.contains("presenting");
  let views = [];
  let at = -1;
  // The presenter's choice of one map, for the views that were saved with all.
  let alone = "";

  function label() {
    byId("view-number").textContent = views.length ? `${at + 1} / ${views.length}` : "";
    byId("view-note").textContent = views[at]?.note ?? "";
    byId("present-bar").classList.toggle("with-views", views.length > 0);
  }

  function show(number) {
    if (!views[number]) return;
    at = number;
    label();
    const link = new URLSearchParams(views[at].link);
    if (!link.has("only") && !link.has("enlarged")) link.set("only", alone);
    dash.page.open(String(link));
    dash.polling.askAgain();
  }

  function start() {
    root.classList.add("presenting");
    root.requestFullscreen?.().catch(() => {});
    document.activeElement.blur();
    show(0);
    label();
  }

  function end() {
    root.classList.remove("presenting");
    if (document.fullscreenElement) document.exitFullscreen();
  }

  dash.present = {
    next: () => (isOn() && views[at + 1]?.link) || "",

    take(saved) {
      if (JSON.stringify(saved) === JSON.stringify(views)) return;
      views = saved;
      at = Math.min(at, views.length - 1);
      const button = (text, name, action, n) =>
        node("button", { className: name ? "button" : "link", "data-saved": action, "data-number": n, ...(name && { "aria-label": name }) }, text);
      const lines = views.map(({ note }, n) =>
        node("li", {}, button(note || `View ${n + 1}`, "", "show", n), n ? button("↑", "Move up", "up", n) : null, button("✎", "Change its note", "note", n), button("✕", "Remove", "remove", n)),
      );
      if (byId("saved-views")) dash.page.render(lines, "saved-views");
    },
  };

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    if (form.id !== "save-view") return;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const hasCaughtUp = await dash.view.hasCaughtUp();
    form.ariaBusy = null;
    if (!hasCaughtUp) return;
    const link = dash.view.link().searchParams;
    const only = JSON.parse(form.only.value || '""');
    for (const name of ["deck", "only"]) link.delete(name);
    if (only) link.set("only", only);
    const view = { link: String(link), note: form.note.value.trim() };
    dash.viewSets.change((saved) => [...saved, view]);
    form.reset();
  });
  document.addEventListener("click", ({ target }) => {
    const { saved, number, step } = target.closest("[data-saved], [data-step]")?.dataset ?? {};
    const n = Number(number);
    if (saved === "show") show(n);
    // By what it is and not by its number, as an earlier change may still be on its way.
    const clicked = JSON.stringify(views[n]);
    const placeIn = (now) => (JSON.stringify(now[n]) === clicked ? n : now.findIndex((view) => JSON.stringify(view) === clicked));
    const change = (edit, least) => dash.viewSets.change((now) => (placeIn(now) < least ? now : edit(now, placeIn(now))));
    if (saved === "up") change((now, place) => now.toSpliced(place - 1, 2, now[place], now[place - 1]), 1);
    const note = saved === "note" ? prompt("The note on this view:", views[n].note) : null;
    if (note !== null) change((now, place) => now.with(place, { ...now[place], note: note.trim().slice(0, 1000) }), 0);
    if (saved === "remove" && confirm(`Remove “${views[n].note || `View ${n + 1}`}”?`)) change((now, place) => now.toSpliced(place, 1), 0);
    alone = target.closest("button[data-only]")?.dataset.only ?? alone;
    if (step) show(at + Number(step));
    if (target.closest("#start-presenting")) start();
    if (target.closest("#end-presenting")) end();
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (!isOn()) return;
    if (key === "Escape") end();
    if (STEPS[key] && !target.closest("input, select, textarea, [role=slider]")) show(at + STEPS[key]);
  });
  // A slider that kept the focus would take the keys that step.
  document.addEventListener("pointerup", () => isOn() && document.activeElement.matches("[role=slider]") && document.activeElement.blur());
  addEventListener("popstate", end);
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || end());
})();
