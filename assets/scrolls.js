// How far the long panes are scrolled, for a saved or shared link. It counts their headings and
// rows, as pixels differ from screen to screen.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const PANES = ["study-body", "island-list", "island-detail", "compare-detail"];
  const paneOf = (id) => document.getElementById(id);
  const marksIn = (pane) => [...pane.querySelectorAll("h2, h3, .check, tbody tr")];
  const depthOf = (mark, pane) =>
    mark.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  // Those of the last link, by pane, until the user takes over. Its content may be still to come.
  let wanted = null;

  function scroll(pane) {
    const mark = marksIn(pane)[wanted.get(pane.id)];
    pane.scrollTop = mark ? pane.scrollTop + depthOf(mark, pane) : 0;
  }

  dash.scrolls = {
    query() {
      const isScrolled = (pane) =>
        pane.scrollTop && pane.checkVisibility({ visibilityProperty: true });
      const entries = PANES.map(paneOf)
        .filter(isScrolled)
        .map((pane) => {
          const away = marksIn(pane).map((mark) => Math.abs(depthOf(mark, pane)));
          return `${pane.id}:${away.indexOf(Math.min(...away))}`;
        });
      return entries.length ? `&${new URLSearchParams({ scroll: entries.join(" ") })}` : "";
    },

    open(link) {
      const entries = (new URLSearchParams(link).get("scroll") ?? "").split(" ");
      wanted = new Map(entries.map((entry) => entry.split(":")));
      PANES.map(paneOf).forEach(scroll);
    },

    release() {
      wanted = null;
    },
  };

  document.addEventListener("rendered", ({ target }) => {
    if (wanted && PANES.includes(target.id)) scroll(target);
  });
  for (const kind of ["wheel", "pointerdown", "focusin"]) {
    document.addEventListener(
      kind,
      ({ target }) => target.closest?.("#tabs") && dash.scrolls.release(),
    );
  }
})();
