// Asks the server for whatever takes time, and puts each piece in its place as it comes.
// app/polling/__init__.py describes the protocol.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const OFFLINE = "The server is not answering. This page carries on when it is back.";
  const PAUSE_MS = 1500;
  const FIRST_PATIENCE_MS = 20000;
  const viewer = Math.random().toString(36).slice(2);
  const seen = {};
  let state = null;
  let turn = 0;
  let study = "";
  let cancelled = "";
  let patience = FIRST_PATIENCE_MS;

  const say = (text) => dash.set_props("notice", { children: text });
  const mark = (name, isOn) =>
    document.getElementById("tabs").toggleAttribute(`data-${name}`, isOn);
  const PLACERS = {
    trees: (id, tree) => dash.page.render(tree, id),
    props: (id, props) => dash.set_props(id, props),
    maps: (name, part) => dash.maps.take(name, part),
  };

  async function post(details) {
    const held = dash.replies.digestsHeld();
    const answer = await fetch("_poll", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...state, viewer, turn, seen, held, cancelled, ...details }),
      signal: AbortSignal.timeout(patience),
    });
    if (!answer.ok) throw new Error(`status ${answer.status}`);
    return answer.arrayBuffer();
  }

  function setOffline(isOffline) {
    if (isOffline !== dash.polling.isOffline) say(isOffline ? OFFLINE : "");
    dash.polling.isOffline = isOffline;
  }

  function apply(reply) {
    for (const [address, stamp, piece] of reply.pieces ?? []) {
      const [kind, id] = address.split(" ");
      PLACERS[kind](id, piece);
      seen[address] = stamp;
    }
    study = reply.study ?? study;
    if (cancelled !== study) cancelled = "";
    mark("busy", Boolean(reply.marks?.busy));
    mark("waiting", Boolean(reply.marks?.waiting));
    if (reply.problem) say(reply.problem);
  }

  // Runs until the server has no more to send, or until a newer turn takes over.
  async function follow(retry = false) {
    turn += 1;
    const mine = turn;
    let details = { retry };
    while (mine === turn) {
      let body;
      try {
        body = await post(details);
      } catch (error) {
        if (mine !== turn) return;
        if (error.name === "TimeoutError") patience *= 2;
        setOffline(true);
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
        continue;
      }
      if (mine !== turn) return;
      patience = FIRST_PATIENCE_MS;
      setOffline(false);
      const reply = dash.replies.read(body);
      apply(reply);
      if (!reply.again) return fetchAhead(mine).catch(() => {});
      details = { is_follow_up: true };
    }
  }

  // Has the next saved view worked out, and its arrays sent, while this one is talked about.
  async function fetchAhead(mine) {
    const details = { ahead: dash.present.next(), seen: {}, selection: null, cancelled: "" };
    while (details.ahead && mine === turn) {
      const body = await post(details);
      if (mine !== turn) return;
      const reply = dash.replies.read(body);
      for (const [address, stamp] of reply.pieces ?? []) details.seen[address] = stamp;
      if (!reply.again) return;
      details.is_follow_up = true;
    }
  }

  dash.polling = {
    isOffline: false,

    // For when the view is the same, but what comes after it is not.
    askAgain: () => state && follow(),

    ask(view, theme, selection) {
      const now = { view, theme, selection };
      if (!view || !theme || JSON.stringify(now) === JSON.stringify(state)) return;
      state = now;
      mark("busy", true);
      mark("remedying", Boolean(view.remedy));
      follow();
    },
  };

  document.addEventListener("click", ({ target }) => {
    const action = target.closest("[data-run]")?.dataset.run;
    if (!action) return;
    cancelled = action === "cancel" ? study : "";
    follow(action === "retry");
  });
})();
