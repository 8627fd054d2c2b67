// The theme, long tables, and the buttons that only set something else.
(() => {
  const dash = (window.dash_clientside ??= {});
  const root = document.documentElement;
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = localStorage.getItem("mapcheck-theme") ?? (dark ? "dark" : "light");

  // Long tables are built as plain elements. As Dash components, each cell would slow every hover.
  function build(node) {
    if (Array.isArray(node)) return node.flatMap(build);
    if (!node?.props) return node == null ? [] : [String(node)];
    const { children, className, style, ...attributes } = node.props;
    const element = document.createElement(node.type);
    if (className) element.className = className;
    Object.assign(element.style, style);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...build(children));
    return [element];
  }

  dash.page = {
    build,

    render(tree, id) {
      const parent = document.getElementById(id);
      const heading = () => parent.querySelector("h2")?.textContent;
      const before = heading();
      const open = parent.querySelector("details")?.open;
      parent.replaceChildren(...build(tree));
      parent.querySelector("details")?.toggleAttribute("open", Boolean(open));
      if (heading() !== before) parent.scrollTop = 0;
    },

    theme(clicks) {
      if (clicks) {
        root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
        localStorage.setItem("mapcheck-theme", root.dataset.theme);
      }
      return root.dataset.theme;
    },
  };

  const say = (text) => dash.set_props("notice", { children: text });

  async function copyLink() {
    try {
      await navigator.clipboard.writeText(location.href);
      dash.set_props("copy-link", { children: "Copied" });
      setTimeout(() => dash.set_props("copy-link", { children: "Copy link" }), 1500);
    } catch {
      say("The browser does not allow copying here. The address bar holds the whole view.");
    }
  }

  const buttons = {
    "#copy-link": copyLink,
    "#dismiss": () => say(""),
    "#random-starts": () => dash.set_props("init", { value: "random" }),
    "[data-click]": (button) => document.getElementById(button.dataset.click).click(),
    "[data-tab]": (button) => dash.set_props("tab", { value: button.dataset.tab }),
  };
  document.addEventListener("click", ({ target }) => {
    for (const [selector, act] of Object.entries(buttons)) {
      if (target.closest(selector)) act(target.closest(selector));
    }
  });
})();
