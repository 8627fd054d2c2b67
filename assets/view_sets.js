// Sets of saved views: the one that is open, which the link names, and the list of all.
// compute/storage/view_sets.py says who can change one.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const BROWSER = "mapcheck-browser";
  // The deck of the browser's own set that it last had open.
  const REMEMBERED = "mapcheck-deck";
  const byId = (id) => document.getElementById(id);
  const { node } = dash.page;
  let open = { deck: "", title: "", views: [], sets: [] };
  let requests = Promise.resolve();

  const isOwn = () => open.sets.some((set) => set.isOwn && set.deck === open.deck);

  function browser() {
    if (!dash.storage.getItem(BROWSER)) {
      dash.storage.setItem(BROWSER, crypto.getRandomValues(new Uint32Array(4)).join("-"));
    }
    return dash.storage.getItem(BROWSER);
  }

  function draw() {
    const option = ({ title, deck, views, author, isOwn }) =>
      node(
        "option",
        { value: deck },
        `${title} (${views})${author && !isOwn ? `, ${author}` : ""}`,
      );
    const group = (label, sets) =>
      sets.length ? node("optgroup", { label }, sets.map(option)) : null;
    const own = open.sets.filter((set) => set.isOwn);
    const others = open.sets.filter(
      (set) => !set.isOwn && !own.some((one) => one.deck === set.deck),
    );
    const isListed = open.sets.some(({ deck }) => deck === open.deck);
    const ofTheLink = open.deck && !isListed ? [{ ...open, views: open.views.length }] : [];
    const options = [
      group("Yours", own),
      group("From this link", ofTheLink),
      group("Others’", others),
      node("option", { value: "" }, "A new set…"),
    ];
    dash.page.render(options, "view-sets");
    byId("view-sets").value = open.deck;
    byId("delete-set").hidden = !isOwn();
    byId("set-of-another").hidden = !open.deck || isOwn();
    dash.present.take(open.views);
  }

  function post(asked) {
    const body = JSON.stringify({ browser: browser(), ...asked });
    const headers = { "Content-Type": "application/json" };
    return dash.connection.json("_views", { method: "POST", headers, body });
  }

  // One after another, as each is made of the answer to the last.
  function ask(makeRequest) {
    requests = requests.then(async () => {
      const { problem, ...answer } = await post({ deck: open.deck, ...(await makeRequest()) });
      if (problem) dash.set_props("notice", { children: problem });
      if (!answer.sets) return;
      const isAnother = answer.deck !== open.deck;
      open = answer;
      if (isAnother) byId("set-title").value = open.title;
      if (isOwn()) dash.storage.setItem(REMEMBERED, open.deck);
      else if (!open.sets.some((set) => set.isOwn)) dash.storage.removeItem(REMEMBERED);
      dash.view.setQuietly("deck", open.deck);
      draw();
    });
  }

  // Another window of this browser may have moved the set on, and a colleague may have added one.
  function refresh() {
    ask(async () => {
      if (!isOwn()) return {};
      const { sets = [] } = await post({ deck: "" });
      return { deck: sets.find((set) => set.isOwn && set.title === open.title)?.deck ?? open.deck };
    });
  }

  function change(edit) {
    const title = byId("set-title").value;
    refresh();
    ask(() => ({ views: edit(open.views), title: title || open.title }));
  }

  // The deck of the browser's usual set, or a blank.
  async function ownDeck() {
    const remembered = dash.storage.getItem(REMEMBERED);
    if (!remembered) return "";
    const { deck, title, views, sets = [] } = await post({ deck: remembered });
    const own = sets.filter((set) => set.isOwn);
    // Before sets had names, this deck was all that a browser kept of its views.
    if (deck && !own.length) return (await post({ title, views })).deck ?? "";
    return (own.find((set) => set.deck === deck) ?? own[0])?.deck ?? "";
  }

  dash.viewSets = {
    change,

    // With the deck that the first view names, if it names one.
    begin(deck) {
      ask(() => ownDeck().then((own) => ({ deck: deck || own })));
    },
  };

  document.addEventListener("change", ({ target }) => {
    const deck = target.value;
    if (target.id === "view-sets") ask(() => ({ deck }));
    if (target.id === "set-title" && open.deck) change((views) => views);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-menu=present-menu]") && dash.view.now) refresh();
    if (target.id === "delete-set" && confirm(`Delete the set “${open.title}”?`)) {
      change(() => []);
    }
  });
})();
