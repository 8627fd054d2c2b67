// A claim's draft stays in the browser until it is run. What was typed outlasts a redrawing and a reload.
(() => {
  const dash = (window.dash_clientside ??= {});
  const keyOf = (control) => (control.type === "checkbox" ? `${control.name}=${control.value}` : control.name);
  const partOf = (control) => (control.type === "checkbox" ? "checked" : "value");
  let typed = new Map();
  let base = null;
  const place = () => `mapcheck-draft-${base}`;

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

  dash.claims = {
    forget() {
      typed = new Map();
      dash.tabStorage.removeItem(place());
    },
  };

  document.addEventListener("rendered", ({ target }) => {
    const form = target.querySelector("#claim-form");
    if (!form) return;
    base = form.dataset.base;
    typed = new Map(JSON.parse(dash.tabStorage.getItem(place())));
    for (const control of form.querySelectorAll("[name]")) {
      const held = typed.get(keyOf(control));
      const isGone = control.options && ![...control.options].some(({ value }) => value === held);
      if (held !== undefined && !isGone && control[partOf(control)] !== held) control[partOf(control)] = held;
    }
  });
  document.addEventListener("input", ({ target }) => {
    if (!target.closest("#claim-form")) return;
    typed.set(keyOf(target), target[partOf(target)]);
    dash.tabStorage.setItem(place(), JSON.stringify([...typed]));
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
  });
})();
