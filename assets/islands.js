// The Islands tab: asks for the evidence while the tab is open, and follows it as it comes.
(() => {
  const dash = (window.dash_clientside ??= {});
  const ELSEWHERE = ["k", "overlay", "colour", "row", "selection"];
  const SILENCE_MS = 8000;
  const viewer = `islands-${Math.random().toString(36).slice(2)}`;
  let turn = 0;
  let asked = "null";
  let seen = null;
  let timer = null;

  function poll(retry = false) {
    dash.set_props("islands-poll", { data: { seen, retry, stamp: Math.random() } });
    expectAnswer();
  }

  // A request that is lost would otherwise end the chain of polls for good.
  function expectAnswer() {
    clearTimeout(timer);
    if (asked !== "null") timer = setTimeout(poll, (patience *= 1.5));
  }
  let patience = SILENCE_MS;

  dash.islands = {
    ask(whole, rerunsOff) {
      const parts = Object.entries(whole ?? {}).filter(([name]) => !ELSEWHERE.includes(name));
      const view = whole?.tab === "islands" ? Object.fromEntries(parts) : null;
      const now = JSON.stringify(view && [view, rerunsOff]);
      if (now === asked) return dash.no_update;
      asked = now;
      expectAnswer();
      const tab = document.getElementById("islands-tab");
      tab.classList.add("busy");
      tab.classList.toggle("remedying", Boolean(view?.remedy));
      return { view, reruns: !rerunsOff, viewer, turn: ++turn };
    },

    render(answer) {
      if (!answer) return;
      clearTimeout(timer);
      patience = SILENCE_MS;
      for (const [id, tree] of Object.entries(answer.trees)) {
        const [shown] = id === "islands-status" ? document.querySelectorAll(`#${id} button`) : [];
        const [status, button] = dash.page.build(tree);
        // A button that is replaced between press and release is not clicked.
        if (shown && shown.textContent === button?.textContent) shown.previousSibling.replaceWith(status);
        else dash.page.render(tree, id);
      }
      document.getElementById("islands-tab").classList.remove("busy");
      seen = answer.stamp;
      if (answer.again && asked !== "null") poll();
    },
  };

  document.addEventListener("click", ({ target }) => {
    const { view, islands } = target.closest("[data-view], [data-islands]")?.dataset ?? {};
    for (const [id, value] of Object.entries(JSON.parse(view ?? "{}"))) dash.set_props(id, { value });
    if (islands === "retry") poll(true);
    else if (islands) dash.set_props("reruns-off", { data: islands === "cancel" });
  });
})();
