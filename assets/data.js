// The Data tab's controls. Each names the choice that it sets, and edits gather in a draft, so
// that one made before the server has answered the last does not undo it.
(() => {
  const dash = (window.dash_clientside ??= {});
  let draft = null;
  let stamps = [];

  function send(edit) {
    document.getElementById("data-tab").classList.add("busy");
    stamps.push(Math.random());
    dash.set_props("edited", { data: { ...edit, stamp: stamps.at(-1) } });
  }

  function choose(changes) {
    draft = { ...(draft ?? dash.data.opened.reference.choices), ...changes };
    send({ choices: draft });
  }

  function valueOf(control) {
    if (control.type === "checkbox") return control.checked;
    if (control.type === "number") return control.value === "" ? null : Number(control.value);
    return JSON.parse(control.value);
  }

  function setColumns(part, names, value) {
    const now = (draft ?? dash.data.opened.reference.choices)[part];
    if (part === "log") {
      const others = now.filter((name) => !names.includes(name));
      return choose({ log: value ? [...others, ...names] : others });
    }
    const entries = Object.entries(now).filter(([name]) => !names.includes(name));
    if (value !== null && value !== 1) entries.push(...names.map((name) => [name, value]));
    choose({ [part]: Object.fromEntries(entries) });
  }

  function act(control) {
    const { choice, reading, column, columns, set } = control.dataset;
    if (set) return choose(JSON.parse(set));
    const value = valueOf(control);
    if (reading) {
      dash.set_props("notice", { children: "Reading the file again…" });
      return send({ reading: { [reading]: value }, held: draft ?? dash.data.opened.reference.choices });
    }
    if (column !== undefined) return setColumns(choice, [column], value);
    if (columns) return setColumns(choice, JSON.parse(columns), value);
    choose({ [choice]: value });
  }

  async function remove({ delete: name, cards, warning }) {
    if (!confirm(warning)) return;
    const { problem } = await fetch(`_datasets/${name}?cards=${cards}`, { method: "DELETE" })
      .then((answer) => answer.json())
      .catch(() => ({ problem: "The server did not answer. Reload the page." }));
    if (problem) dash.set_props("notice", { children: problem });
    else if (name === dash.data.opened.reference.dataset) location.search = "tab=data";
    else location.reload();
  }

  document.addEventListener("change", ({ target }) => {
    // A control that is being replaced reports a change as it loses the focus.
    if (target.matches("[data-choice], [data-reading]") && !dash.data.drawing) act(target);
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-set], button[data-reading]");
    if (button) act(button);
    if (target.matches("[data-delete]")) remove(target.dataset);
  });

  dash.data = {
    settle(opened) {
      // The answer to an earlier edit lacks the later ones, which the draft must keep.
      const isOvertaken = opened !== dash.data.opened && stamps.slice(0, -1).includes(opened?.answers);
      dash.data.opened = opened;
      if (!isOvertaken) [draft, stamps] = [null, []];
    },

    render(answer) {
      const active = document.activeElement;
      const { key } = active.dataset;
      const typed = active.type === "number" && active.value !== active.defaultValue;
      const wasSelected = active.type === "number" && String(getSelection()) === active.value;
      dash.data.drawing = true;
      for (const [id, tree] of Object.entries(answer?.trees ?? {})) {
        document.getElementById(id).replaceChildren(...dash.page.build(tree));
      }
      dash.data.drawing = false;
      document.getElementById("data-tab").classList.remove("busy");
      const again = key && document.querySelector(`#data-tab [data-key="${CSS.escape(key)}"]`);
      if (!again) return;
      again.focus({ preventScroll: true });
      if (typed && !active.dataset.sent) {
        // Half typed when the answer came. A value set from here fires no change by itself.
        const commit = () => {
          if (again.dataset.sent || dash.data.drawing) return;
          again.dispatchEvent(new Event("change", { bubbles: true }));
        };
        again.value = active.value;
        again.onblur = commit;
        again.onkeyup = (event) => event.key === "Enter" && commit();
      }
      if (wasSelected) again.select();
    },
  };
  document.addEventListener("change", ({ target }) => {
    if (!dash.data.drawing) target.dataset.sent = "yes";
  });
})();
