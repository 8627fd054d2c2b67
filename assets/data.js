// The Data tab's controls. Each names the choice that it sets.
(() => {
  const dash = (window.dash_clientside ??= {});

  function send(edit) {
    document.getElementById("data-tab").classList.add("busy");
    dash.edits.send(edit);
  }

  const choose = (choices) => send({ choices });

  function valueOf(control) {
    if (control.type === "checkbox") return control.checked;
    if (control.type === "number") return control.value === "" ? null : Number(control.value);
    return JSON.parse(control.value);
  }

  function setColumns(part, names, value) {
    send(({ [part]: now }) => {
      if (part === "log") {
        const others = now.filter((name) => !names.includes(name));
        return { log: value ? [...others, ...names] : others };
      }
      const entries = Object.entries(now).filter(([name]) => !names.includes(name));
      if (value !== null && value !== 1) entries.push(...names.map((name) => [name, value]));
      return { [part]: Object.fromEntries(entries) };
    });
  }

  function act(control) {
    const { choice, reading, column, columns, set } = control.dataset;
    if (set) return choose(JSON.parse(set));
    const value = valueOf(control);
    if (reading) {
      dash.set_props("notice", { children: "Reading the file again…" });
      return send({ reading: { [reading]: value } });
    }
    if (column !== undefined) return setColumns(choice, [column], value);
    if (columns) return setColumns(choice, JSON.parse(columns), value);
    choose({ [choice]: value });
  }

  async function remove({ delete: name, cards, warning }) {
    if (!confirm(warning)) return;
    const { problem } = await dash.connection.json(`_datasets/${name}?cards=${cards}`, { method: "DELETE" });
    if (problem) dash.set_props("notice", { children: problem });
    else if (name === dash.view.opened.reference.dataset) location.search = "tab=data";
    else location.reload();
  }

  document.addEventListener("change", ({ target }) => {
    if (target.matches("[data-choice], [data-reading]")) act(target);
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-set], button[data-reading]");
    if (button) act(button);
    if (target.matches("[data-delete]")) remove(target.dataset);
  });

  dash.data = {
    render(answer) {
      // It lacks the edits that are still away, and the answer to the last brings another.
      if (!answer || dash.edits.isAwaiting()) return;
      for (const [id, tree] of Object.entries(answer.trees)) dash.redraw(document.getElementById(id), dash.page.build(tree));
      document.getElementById("data-tab").classList.remove("busy");
    },
  };
})();
