// The controls that change how annotations are joined: in the Data tab, and under a refusal.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const say = (children) => dash.set_props("notice", { children });

  function keyIn(form) {
    const names = [...form.querySelectorAll("select")].map(({ value }) => value);
    const pairs = names.flatMap((ours, at) => (at % 2 ? [] : [[ours, names[at + 1]]]));
    const lacking = pairs.findIndex(([ours, theirs]) => Boolean(ours) !== Boolean(theirs));
    if (lacking >= 0) {
      form.querySelectorAll("select")[2 * lacking + (pairs[lacking][0] ? 1 : 0)].focus();
      return null;
    }
    return pairs.filter(([ours]) => ours).map((pair) => pair.join("="));
  }

  function change(edit, control) {
    if (edit.joining?.on === null) {
      edit.joining.on = keyIn(control.closest(".key-form"));
      if (!edit.joining.on) return;
    }
    if (edit.at === null) {
      dash.uploads.again(edit.joining);
    } else {
      say("Reading the files again…");
      dash.edits.send({ annotations: edit });
    }
  }

  async function offerKeys(at) {
    say("Reading the annotations…");
    const { dataset } = dash.view.opened.reference;
    const { notice, problem } = await dash.connection.json(
      `_datasets/${dataset}/annotations/${at}`,
    );
    say(notice ?? problem);
  }

  document.addEventListener("click", ({ target }) => {
    if (target.matches("button[data-annotations]")) {
      change(JSON.parse(target.dataset.annotations), target);
    }
    if (target.matches("[data-key-of]")) offerKeys(target.dataset.keyOf);
  });
  document.addEventListener("change", ({ target }) => {
    if (target.matches("select[data-annotations]") && target.value !== "null") {
      change(JSON.parse(target.value), target);
    }
    // Most parts of a key have one name in both files.
    const theirs = target.matches(".key-form select:nth-of-type(odd)") && target.nextElementSibling;
    if (theirs && [...theirs.options].some(({ value }) => value === target.value)) {
      theirs.value = target.value;
    }
  });
})();
