// The theme, long tables, uploads, and the buttons that only set something else.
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
    render(tree, id) {
      const parent = document.getElementById(id);
      const heading = () => parent.querySelector("h2")?.textContent;
      const before = heading();
      parent.replaceChildren(...build(tree));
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
  let sending = null;

  function upload(files) {
    if (files.length !== 1) return files.length && say("Open one file at a time.");
    const [file] = files;
    const { limit, refusal } = document.getElementById("open-file").dataset;
    if (file.size > Number(limit)) return say(refusal);
    sending?.abort();
    const request = (sending = new XMLHttpRequest());
    request.open("PUT", `_upload?name=${encodeURIComponent(file.name)}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) =>
      say(`Sending ${file.name}: ${Math.round((100 * loaded) / (total || 1))}%`);
    request.upload.onload = () => say(`Reading ${file.name}…`);
    request.onerror = () => say(`${file.name} could not be sent. Is it a folder, or the server down?`);
    request.onload = () => {
      const { dataset, problem } = request.response ?? {};
      if (dataset) dash.set_props("uploaded", { data: { dataset, stamp: Math.random() } });
      else say(problem ?? `The server could not open ${file.name} (status ${request.status}).`);
    };
    request.send(file);
  }

  const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  document.body.append(picker);
  picker.onchange = () => {
    upload([...picker.files]);
    picker.value = "";
  };

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("dropping", type === "dragover");
      if (type === "drop") upload([...event.dataTransfer.files]);
    });
  }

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
    "#open-file": () => picker.click(),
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
})();
