// The buttons that embed text or pictures. The server works for as long as it is asked how far it is.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  let running = null;

  function progressBox(cancel) {
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const bar = make("progress", { ariaLabel: "Embedding" });
    const words = make("span", { textContent: "Starting" });
    const button = make("button", { textContent: "Cancel", className: "button", onclick: cancel });
    const box = make("div", { id: "embedding-progress", role: "status" });
    box.append(words, bar, button);
    document.body.append(box);
    return {
      remove: () => box.remove(),
      show({ doing, share }) {
        words.textContent = share ? `${doing}: ${Math.floor(100 * share)}%` : doing;
        if (share) bar.value = share;
        else bar.removeAttribute("value");
      },
    };
  }

  async function outcomeOf(asked, signal, show) {
    const headers = { "Content-Type": "application/json" };
    const request = { method: "POST", headers, body: JSON.stringify(asked), signal };
    for (;;) {
      const news = await dash.connection.json("_embedding", request);
      if (!news.doing) return news;
      show(news);
    }
  }

  async function embed(button) {
    const asked = { ...JSON.parse(button.dataset.embed), ...dash.view.opened.reference };
    const picker = button.parentElement.querySelector("select");
    if (picker) asked.column = JSON.parse(picker.value);
    running?.abort();
    const own = new AbortController();
    running = own;
    const box = progressBox(() => own.abort());
    const { dataset, problem } = await outcomeOf(asked, own.signal, box.show).catch(() => ({
      problem: "The server did not answer. Reload the page.",
    }));
    box.remove();
    if (own.signal.aborted) return;
    if (problem) return dash.set_props("notice", { children: problem });
    dash.edits.send({ dataset, tab: "maps" });
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches("button[data-embed]")) embed(target);
  });
})();
