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
    "[data-tab]": (button) => dash.set_props("tab", { value: button.dataset.tab }),
  };
  document.addEventListener("click", ({ target }) => {
    for (const [selector, act] of Object.entries(buttons)) {
      if (target.closest(selector)) act(target.closest(selector));
    }
  });

  // A slider takes a typed number only when its box loses the focus.
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches(".dash-range-slider-input")) target.blur();
  });

  // It would also round the number, cut it to its range, or take an empty box for a value.
  function checkTyped(event) {
    const box = event.target;
    if (!box.matches?.(".dash-range-slider-input")) return;
    const slider = box.closest(".slider").querySelector("[id]");
    const now = dash.view.now[slider.id];
    const typed = box.value === "" ? now : Number(box.value);
    if (typed !== now && box.checkValidity()) return;
    event.stopPropagation();
    Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(box, now);
    box.dispatchEvent(new Event("input", { bubbles: true }));
    if (typed === now) return;
    dash.set_props("edited", { data: { typed: { [slider.id]: typed }, stamp: Math.random() } });
  }
  document.addEventListener("focusout", checkTyped, true);
})();
