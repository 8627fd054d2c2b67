// A claim's draft stays in the browser until it is run. What was typed outlasts a redrawing.
(() => {
  const dash = (window.dash_clientside ??= {});
  const say = (text) => dash.set_props("notice", { children: text });
  const keyOf = (control) => (control.type === "checkbox" ? `${control.name}=${control.value}` : control.name);
  const partOf = (control) => (control.type === "checkbox" ? "checked" : "value");
  let typed = new Map();
  let base = null;

  function claimIn(form) {
    const claim = { thresholds: {} };
    for (const control of form.querySelectorAll("[name]")) {
      const { name, type, value, checked } = control;
      const number = value === "" ? null : Number(value);
      if (type === "checkbox") (claim[name] ??= []).push(...(checked ? [value] : []));
      else if (name.startsWith("thresholds.")) claim.thresholds[name.split(".")[1]] = number;
      else claim[name] = type === "number" ? number : type === "select-one" ? JSON.parse(value) : value;
    }
    return claim;
  }

  async function importCard(file) {
    try {
      const answer = await fetch(`_cards?name=${encodeURIComponent(file.name)}`, { method: "PUT", body: file });
      const { card, problem } = await answer.json();
      if (problem) return say(problem);
      dash.set_props("card", { value: card });
    } catch {
      say(`${file.name} could not be sent. Is it too large, or the server down?`);
    }
  }

  dash.claims = { forget: () => void (typed = new Map()) };

  document.addEventListener("rendered", ({ target }) => {
    const form = target.querySelector("#claim-form");
    if (!form) return;
    if (form.dataset.base !== base) dash.claims.forget();
    base = form.dataset.base;
    for (const control of form.querySelectorAll("[name]")) {
      const held = typed.get(keyOf(control));
      const isGone = control.options && ![...control.options].some(({ value }) => value === held);
      if (held !== undefined && !isGone) control[partOf(control)] = held;
    }
  });
  document.addEventListener("input", ({ target }) => {
    if (target.closest("#claim-form")) typed.set(keyOf(target), target[partOf(target)]);
  });
  document.addEventListener("submit", (event) => {
    if (event.target.id !== "claim-form") return;
    event.preventDefault();
    // A double click would freeze the same claim twice.
    const button = event.target.querySelector("[type=submit]");
    if (button.ariaDisabled) return;
    button.ariaDisabled = "true";
    setTimeout(() => (button.ariaDisabled = null), 1500);
    dash.set_props("drafted", { data: { claim: claimIn(event.target), stamp: Math.random() } });
  });
  // Running freezes a claim, so it takes the button and not a stray Enter.
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("#claim-form input")) event.preventDefault();
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#get-report")) dash.set_props("report-asked", { data: Math.random() });
    if (target.closest("#import-card")) dash.uploads.pick(false, ([file]) => file && importCard(file));
  });
})();
