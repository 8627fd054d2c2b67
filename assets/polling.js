// Asks the server for whatever takes time, and puts each piece in its place as it comes.
// app/polling/__init__.py describes the protocol.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const PATIENCE_MS = 20000;
  const CLEAR = "rgba(0,0,0,0)";
  const NO_AXES = { xaxis: { visible: false }, yaxis: { visible: false } };
  const BLANK_CHART = {
    data: [],
    layout: { ...NO_AXES, paper_bgcolor: CLEAR, plot_bgcolor: CLEAR },
  };
  const viewer = Math.random().toString(36).slice(2);
  const seen = {};
  let state = null;
  let turn = 0;
  let study = "";
  let cancelled = "";

  const say = (text) => dash.set_props("notice", { children: text });
  const mark = (name, isOn) =>
    document.getElementById("tabs").toggleAttribute(`data-${name}`, isOn);
  const PLACERS = {
    trees: (id, tree) => dash.page.render(tree, id),
    props: (id, props) => dash.set_props(id, props),
    maps: (name, part) => dash.maps.take(name, part),
    settings: (name, value) => dash.view.now[name] || dash.view.setQuietly(name, value),
  };

  // Null if a newer turn has taken over, or the server refuses.
  async function post(details, mine) {
    const held = dash.replies.digestsHeld();
    const options = {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...state, viewer, turn, seen, held, cancelled, ...details }),
      patienceMs: PATIENCE_MS,
    };
    const answer = await dash.connection.insist("_poll", options, () => mine === turn);
    const body = answer?.ok ? await answer.arrayBuffer() : null;
    if (mine !== turn) return null;
    if (!body) dash.connection.sayRefusal(answer);
    return body && dash.replies.read(body);
  }

  // What waits for a study says so only while the study runs.
  function markStopped(isStopped) {
    for (const part of document.querySelectorAll(".on-its-way")) {
      part.dataset.words ??= part.textContent;
      const stopped = part.matches("td") ? "–" : "Not worked out.";
      part.textContent = isStopped ? stopped : part.dataset.words;
    }
  }

  function apply(reply) {
    for (const [address, stamp, piece] of reply.pieces ?? []) {
      const [kind, id] = address.split(" ");
      PLACERS[kind](id, piece);
      // A setting that is blank again needs the same piece again.
      if (kind !== "settings") seen[address] = stamp;
    }
    study = reply.study ?? study;
    if (cancelled !== study) cancelled = "";
    mark("busy", Boolean(reply.marks?.busy));
    mark("waiting", Boolean(reply.marks?.waiting));
    markStopped(Boolean(reply.marks?.stopped));
    if (reply.problem) say(reply.problem);
  }

  // Runs until the server has no more to send, or until a newer turn takes over.
  async function follow(retry = false) {
    turn += 1;
    const mine = turn;
    let details = { retry };
    while (mine === turn) {
      const reply = await post(details, mine);
      if (!reply) return;
      apply(reply);
      if (!reply.again) return fetchAhead(mine);
      details = { is_follow_up: true };
    }
  }

  function blankOf(address) {
    const [kind, id] = address.split(" ");
    if (kind !== "props") return kind === "trees" ? [] : null;
    if (id.startsWith("curve-")) return { figure: BLANK_CHART };
    const isShown = id.startsWith("panel-") && !document.getElementById(id).matches(".absent");
    return isShown ? { className: "card panel waiting stale" } : {};
  }

  // Has a link's view worked out, and hands its pieces to `hear`, until the page's turn is over.
  async function followLink(details, mine, hear) {
    const asked = { ...details, seen: {}, cancelled: "" };
    while (mine === turn) {
      const reply = await post(asked, mine);
      if (!reply) return;
      const { pieces = [], again } = reply;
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
    // Nothing that was drawn of other rows may stand under the new header.
    forgetRows() {
      turn += 1;
      state = null;
      const pieces = Object.keys(seen).map((address) => [address, undefined, blankOf(address)]);
      apply({ pieces, marks: { busy: true } });
    },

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
