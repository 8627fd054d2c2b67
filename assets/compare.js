// The figures of the Compare tab.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const maps = () => [...document.querySelectorAll("mc-linked-map")];

  dash.compare = {
    // For assets/export.js.
    figures() {
      const all = (selector) => [...document.querySelectorAll(`#compare-tab ${selector}`)];
      const said = all(":is(.lead, .besides, #compare-verdict .problem, .caveat)");
      const spaces = all("figure").map(({ dataset }) => dataset.space);
      const common = {
        caption: said.map((part) => part.textContent).join(" "),
        settings: [dash.view.opened.name, ...spaces].join(" · "),
      };
      const title = all("#compare-views [aria-current]")[0]?.textContent;
      const pair = {
        title: "The two spaces",
        parts: all("figure"),
        legend: all("#compare-legend"),
      };
      const tables = all("table").map((table) => ({ title, parts: [...table.rows].slice(0, 21) }));
      return [...(maps().length ? [pair] : []), ...tables].map((one) => ({ ...common, ...one }));
    },
  };
})();
