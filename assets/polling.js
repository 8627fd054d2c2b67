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
      if (!reply.again) return fetchAhead(mine);
      details = { is_follow_up: true };
    }
  }

  // Has a link's view worked out, and hands its pieces to `hear`, until the page's turn is over.
  async function followLink(details, mine, hear) {
    const asked = { ...details, seen: {}, cancelled: "" };
    while (mine === turn) {
      const body = await post(asked);
      if (mine !== turn) return;
      const { pieces = [], again } = dash.replies.read(body);
      for (const [address, stamp] of pieces) asked.seen[address] = stamp;
      hear(pieces);
      if (!again) return;
      asked.is_follow_up = true;
    }
  }

  // The next saved view is made ready, and its arrays are sent, while this one is talked about.
  function fetchAhead(mine) {
    const link = dash.present.next();
    if (link) followLink({ link, is_ahead: true }, mine, () => {}).catch(() => {});
  }

  // Dash takes seconds to fill in the controls, and the first pictures need not wait for that.
  function drawFirstPictures() {
    const waiting = [];
    const isOfPictures = ([address]) =>
      /^(maps |props (panel|place)-|trees heading-)/.test(address);
    const place = () => {
      if (!document.getElementById("tabs")) return;
      watch.disconnect();
      if (!turn) apply({ pieces: waiting.splice(0).filter(isOfPictures) });
    };
    const watch = new MutationObserver(place);
    watch.observe(document.body, { childList: true, subtree: true });
    const { theme } = document.documentElement.dataset;
    // Whatever goes wrong is met again, and told, by the polls that follow.
    followLink({ link: location.search, theme }, turn, (pieces) => {
      waiting.push(...pieces);
      place();
    }).catch(() => {});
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
  drawFirstPictures();
})();
