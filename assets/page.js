// The theme, long tables, and the buttons that only set something else.
(() => {
  const dash = (window.dash_clientside ??= {});
  const root = document.documentElement;
  const SVG = "http://www.w3.org/2000/svg";
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dash.storage.getItem("mapcheck-theme") ?? (dark ? "dark" : "light");

  // Long tables are built as plain elements. As Dash components, each cell would slow every hover.
  function build(node, inSvg = false) {
    if (Array.isArray(node)) return node.flatMap((child) => build(child, inSvg));
    if (!node?.props) return node == null ? [] : [String(node)];
    const { children, className, style, payload, ...attributes } = node.props;
    inSvg ||= node.type === "svg";
    const element = inSvg ? document.createElementNS(SVG, node.type) : document.createElement(node.type);
    if (payload) element.payload = payload;
    if (className) element.setAttribute("class", className);
    Object.assign(element.style, style);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...build(children, inSvg));
    return [element];
  }

  dash.page = {
    build,
    node: (type, props, ...children) => ({ type, props: { ...props, children } }),

    render(tree, id) {
      const parent = document.getElementById(id);
      const heading = () => parent.querySelector("h2")?.textContent;
      const before = heading();
      const scrolled = parent.scrollTop;
      dash.redraw(parent, build(tree));
      parent.scrollTop = heading() === before ? scrolled : 0;
      parent.dispatchEvent(new Event("rendered", { bubbles: true }));
    },

    open: (link) => edit({ link }),

    // Its slider may still be in the user's hand, so the same note is left as it is.
    renderNote(tree) {
      const note = document.getElementById("lab-note");
      const [text, slider] = build(tree);
      const held = note.querySelector("input");
      if (!held || !slider) return dash.page.render(tree, "lab-note");
      note.firstChild.replaceWith(text);
      note.querySelector("output").replaceWith(slider.querySelector("output"));
      if (!held.matches(":active")) held.value = slider.querySelector("input").value;
    },

    theme(clicks) {
      if (clicks) {
        root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
        dash.storage.setItem("mapcheck-theme", root.dataset.theme);
      }
      return root.dataset.theme;
    },
  };

  const say = (text) => dash.set_props("notice", { children: text });
  const set = (view) => Object.entries(view).forEach(([id, value]) => dash.set_props(id, { value }));
  const edit = (change) => dash.edits.send(change);

  async function copyLink() {
    if (!(await dash.view.hasCaughtUp())) return;
    try {
      await navigator.clipboard.writeText(dash.view.link().href);
      dash.set_props("copy-link", { children: "Copied" });
      setTimeout(() => dash.set_props("copy-link", { children: "Share" }), 1500);
    } catch {
      say("The browser does not allow copying here. The address bar holds the whole view.");
    }
  }

  function openMenu(button) {
    const menu = document.getElementById(button.dataset.menu);
    const source = button.closest("[popover]") ? document.getElementById("more") : button;
    button.closest("[popover]")?.hidePopover();
    menu.showPopover({ source });
    const { left, bottom } = source.getBoundingClientRect();
    const across = Math.max(6, Math.min(left, innerWidth - menu.offsetWidth - 12));
    Object.assign(menu.style, { left: `${across}px`, top: `${bottom + 6}px`, maxHeight: `calc(100vh - ${bottom + 18}px)` });
    // Not every browser leads the Tab key from a button into its menu.
    menu.focus();
  }

  const buttons = {
    "#copy-link": copyLink,
    "#dismiss": () => say(""),
    "#random-starts": () => dash.set_props("init", { value: "random" }),
    "[data-click]": (button) => document.getElementById(button.dataset.click).click(),
    "[data-tab]": (button) => dash.set_props("tab", { value: button.dataset.tab }),
    "[data-view]": (button) => set(JSON.parse(button.dataset.view)),
    "[data-link]": (button) => dash.page.open(button.dataset.link),
    "[data-menu]": openMenu,
    "#show-details": (button) => (button.ariaPressed = button.ariaPressed !== "true"),
    "[data-closes]": (button) => button.closest("[popover]")?.hidePopover(),
    "[data-typed]": (button) => edit({ typed: JSON.parse(button.dataset.typed) }),
  };
  // Dash has no popovers, so what holds its controls is a fold that closes as one does.
  const foldUp = (but) => document.querySelectorAll("details.fold[open]").forEach((fold) => fold.contains(but) || (fold.open = false));
  document.addEventListener("pointerdown", ({ target }) => foldUp(target));
  document.addEventListener("keyup", ({ key, target }) => {
    if (key !== "Escape" || target.closest("#init")) return;
    target.closest("details.fold[open]")?.querySelector("summary").focus();
    foldUp(null);
  });
  document.addEventListener("click", ({ target }) => target.closest(".fold [data-view]") && foldUp(null));
  // Dash leaves a list open when the option that is clicked was already the chosen one.
  document.addEventListener("click", ({ target, detail: clicks }) => {
    if (!clicks || !target.closest(".dash-dropdown-option.selected")) return;
    target.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
  }, true);
  document.addEventListener("input", ({ target }) => {
    if (target.matches("select[data-setting]")) set({ [target.name]: JSON.parse(target.value) });
    if (target.matches("#lab-note input")) edit({ bridge: Number(target.value) });
  });
  document.addEventListener("click", ({ target }) => {
    for (const [selector, act] of Object.entries(buttons)) {
      if (target.closest(selector)) act(target.closest(selector));
    }
  });
})();
