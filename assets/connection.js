// A request that is lost is sent again until it is answered, and the page says so meanwhile.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const PAUSE_MS = 1500;
  // A proxy's ways to say that the server is away.
  const AWAY = [502, 503, 504];
  const SIGNED_OUT = 401;
  const fetchOnce = window.fetch.bind(window);
  let trouble = null;
  // Dash's requests that wait to be sent again, so that they keep their order.
  let backlog = Promise.resolve();

  const htmlNode = (type, props) => ({ type, namespace: "dash_html_components", props });
  const NOTICES = {
    away: "The server is not answering, so what is faded may be out of date. This page catches up when it is back.",
    signedOut: [
      "You have been signed out. ",
      htmlNode("A", { children: "Sign in again", href: "./", target: "_blank", className: "link" }),
      ", in a new tab, and this page catches up.",
    ],
  };

  function note(kind) {
    if (!document.getElementById("notice") || (!kind && !trouble)) return;
    trouble = kind;
    document.documentElement.toggleAttribute("data-offline", Boolean(kind));
    dash.set_props("notice", { children: NOTICES[kind] ?? "" });
  }

  // Null if it is worth sending again.
  async function attempt(address, { patienceMs, ...options }) {
    try {
      const signal = patienceMs ? AbortSignal.timeout(patienceMs) : options.signal;
      const answer = await fetchOnce(address, { ...options, signal });
      if (!AWAY.includes(answer.status) && answer.status !== SIGNED_OUT) {
        // The line can break in the middle of an answer too.
        await answer.clone().arrayBuffer();
        note(null);
        return answer;
      }
      note(answer.status === SIGNED_OUT ? "signedOut" : "away");
    } catch (error) {
      if (options.signal?.aborted) throw error;
      note("away");
    }
    return null;
  }

  // Null once it is no longer wanted. With `patienceMs`, an answer that is too slow counts as lost.
  async function insist(address, options = {}, isWanted = () => true) {
    let { patienceMs } = options;
    while (isWanted()) {
      const began = performance.now();
      const answer = await attempt(address, { ...options, patienceMs });
      if (answer) return answer;
      if (performance.now() - began >= patienceMs) patienceMs *= 2;
      await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    }
    return null;
  }

  function inTurn(address, options) {
    const answered = backlog.then(() => insist(address, options));
    backlog = answered.catch(() => {});
    return answered;
  }

  async function sayRefusal(answer) {
    const isOurs = answer.headers.get("Content-Type")?.startsWith("text/plain");
    const advice = isOurs ? await answer.clone().text() : "Reload the page.";
    const words = `The server refused a request (status ${answer.status}). ${advice}`;
    dash.set_props("notice", { children: words });
  }

  // Dash gives up on a callback at its first failure, and has no hook for sending one again.
  window.fetch = async (address, options = {}) => {
    if (!String(address).includes("_dash-update-component")) return fetchOnce(address, options);
    const answer =
      (!trouble && (await attempt(address, options))) || (await inTurn(address, options));
    if (!answer.ok) {
      await sayRefusal(answer);
      document.dispatchEvent(new CustomEvent("callback-refused", { detail: options.body }));
    }
    return answer;
  };

  dash.connection = {
    insist,
    sayRefusal,
    isInTrouble: () => Boolean(trouble),

    // For our routes that answer in JSON, where `problem` says what went wrong.
    async json(address, options) {
      const answer = await insist(address, options);
      const refusal = { problem: `The server refused that (status ${answer.status}).` };
      return answer.ok ? answer.json() : refusal;
    },
  };
})();
