// What is done with a stored card: import, replay, withdraw and restore it, or keep it from a report.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const WHY =
    "Withdraw this card? It stays in the list, marked, and is left out of reports.\n\nThe reason:";
  const newWord = () => Math.random().toString(36).slice(2, 8);

  function show({ card, problem }) {
    if (problem) return dash.set_props("notice", { children: problem });
    dash.set_props("card", { value: card });
    dash.set_props("revised", { value: newWord() });
  }

  // Sent only once: it may be large, and a proxy that cuts it off would do so every time.
  async function importCard(file) {
    const address = `_cards?name=${encodeURIComponent(file.name)}`;
    const unsent = {
      problem: `${file.name} could not be sent. Is it too large, or the server down?`,
    };
    const sending = fetch(address, { method: "PUT", body: file });
    show(await sending.then((answer) => answer.json()).catch(() => unsent));
  }

  function setWithdrawal(card, options) {
    dash.connection.json(`_cards/${card}/withdrawal`, options).then(show);
  }

  document.addEventListener("click", ({ target }) => {
    const { replay, withdraw, restore } = target.dataset;
    if (replay) dash.set_props("replay", { value: `${replay}:${newWord()}` });
    if (restore) setWithdrawal(restore, { method: "DELETE" });
    const reason = withdraw ? prompt(WHY) : null;
    if (reason !== null) setWithdrawal(withdraw, { method: "PUT", body: reason });
    if (target.id === "import-card") dash.uploads.pick(false, ([file]) => file && importCard(file));
  });
  document.addEventListener("change", ({ target }) => {
    if (!target.closest("#report-cards")) return;
    const { value } = window.dash_component_api.getLayout("left_out").props;
    const others = value.split(" ").filter((id) => id && id !== target.value);
    const leftOut = target.checked ? others : [...others, target.value];
    dash.set_props("left_out", { value: leftOut.join(" ") });
  });
})();
