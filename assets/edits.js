// Whatever changes the dataset or its reference, or opens a link, is an edit. They go to the server
// one at a time, each as an edit of the view that the last one gave, so none can undo another.
// app/state/view_edits.py reads them.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  // Of these, only the last of a run matters.
  const REPLACED = ["link", "bridge"];
  const waiting = [];
  let sent = null;
  // What was selected while an edit was away, and so in the rows from before it.
  let lateSelection = null;
  // The values that we last gave the two controls which make edits.
  let shown = {};

  const stamped = (edit) => ({ ...edit, stamp: Math.random() });

  function sendNext() {
    const next = waiting.shift();
    document.documentElement.toggleAttribute("data-editing", Boolean(next));
    if (!next) return showControls();
    const { now } = dash.view;
    const edit = typeof next === "function" ? { choices: next(now.reference.choices) } : next;
    const selected = "link" in edit ? null : dash.selection.held();
    sent = stamped({ selected, ...edit, view: now });
    dash.set_props("edited", { data: sent });
  }

  function showControls() {
    const { reference, metric } = dash.view.opened;
    shown = { data: reference.dataset, metric };
    for (const [id, value] of Object.entries(shown)) dash.set_props(id, { value });
  }

  function carryLateSelection() {
    const { key, reference } = dash.view.opened;
    const isOfOtherRows = lateSelection && lateSelection.selection.key !== key;
    if (isOfOtherRows && lateSelection.reference.dataset === reference.dataset) {
      waiting.unshift({ choices: {}, selected: lateSelection });
    }
    lateSelection = null;
  }

  dash.edits = {
    first() {
      sent = stamped({ link: location.search });
      document.documentElement.toggleAttribute("data-editing", true);
      return sent;
    },

    // An edit, or a function from the choices, as they will then be, to those that are to change.
    send(edit) {
      if (REPLACED.some((kind) => kind in edit && kind in (waiting.at(-1) ?? {}))) waiting.pop();
      waiting.push(edit);
      if (!sent && dash.view.now) sendNext();
    },

    // Whether there is an edit that the server has not answered yet.
    isAwaiting() {
      const { data: stamp } = window.dash_component_api.getLayout("answered").props;
      return waiting.length > 0 || Boolean(sent && sent.stamp !== stamp);
    },

    // The edit that this is the answer to, if it is the one that is awaited.
    answeredBy: (stamp) => {
      if (sent?.stamp !== stamp || sent.isAnswered) return null;
      sent = { ...sent, isAnswered: true };
      return sent;
    },

    // Once the view has taken in the answer.
    carryOn() {
      sent = null;
      carryLateSelection();
      sendNext();
    },

    noteSelection() {
      if (sent && !("link" in sent)) lateSelection = dash.selection.held();
    },

    hearControls(data, metric) {
      const before = shown;
      shown = { data: data ?? before.data, metric: metric ?? before.metric };
      if (shown.data !== before.data) dash.edits.send({ dataset: data });
      if (shown.metric !== before.metric) dash.edits.send({ choices: { metric } });
    },
  };

  document.addEventListener("callback-refused", ({ detail: body }) => {
    if (sent && dash.view.now && String(body).includes(sent.stamp)) dash.edits.carryOn();
  });
})();
