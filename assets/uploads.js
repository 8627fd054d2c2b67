// Files that are dropped or picked go to the server as a stream, with progress.
(() => {
  const dash = (window.dash_clientside ??= {});
  const say = (text) => dash.set_props("notice", { children: text });
  let sending = null;
  let last = null;

  // Several files go as one body: a line that lists them, and then their bytes.
  function bodyOf(items) {
    const [{ path, file }] = items;
    if (items.length === 1 && path === file.name) return [file, `name=${encodeURIComponent(path)}`];
    items.sort((a, b) => (a.path < b.path ? -1 : 1));
    const list = JSON.stringify(items.map((item) => [item.path, item.file.size]));
    return [new Blob([`${list}\n`, ...items.map((item) => item.file)]), "several"];
  }

  // `query` says which dataset the file annotates, if any. `choice` names a sheet or a key.
  function send(items, query = "", choice = "") {
    if (!items.length) return say("There is no file in this to open.");
    const [body, naming] = bodyOf(items);
    const { limit, refusal } = document.getElementById("open-file").dataset;
    if (body.size > Number(limit)) return say(refusal);
    const tops = [...new Set(items.map(({ path }) => path.split("/")[0]))];
    const name = tops.length > 2 ? `${tops.length} files` : tops.join(" and ");
    last = { items, query };
    sending?.abort();
    const request = (sending = new XMLHttpRequest());
    request.open("PUT", `_upload?${naming}${query}${choice}`);
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) =>
      say(`Sending ${name}: ${Math.round((100 * loaded) / (total || 1))}%`);
    request.upload.onload = () => {
      say(`Reading ${name}…`);
      document.documentElement.classList.add("reading");
    };
    request.onloadend = () => document.documentElement.classList.remove("reading");
    request.onerror = () => say(`${name} could not be sent. Has it moved, or is the server down?`);
    request.onload = () => {
      const { dataset, problem, notice } = request.response ?? {};
      if (dataset) show(dataset, notice);
      else say(notice ?? problem ?? `The server could not open ${name} (status ${request.status}).`);
    };
    request.send(body);
  }

  const show = (dataset, problem) => dash.edits.send({ dataset, problem });

  const open = (files) => send(dash.folders.picked(files));

  function annotate(files) {
    const { reference, query } = dash.view.opened;
    send(dash.folders.picked(files), `&annotates=${reference.dataset}&${query}`);
  }

  const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  document.body.append(picker);
  dash.uploads = {
    again({ sheet, on = [] }) {
      const choice = [...(sheet ? [["sheet", sheet]] : []), ...on.map((pair) => ["on", pair])];
      send(last.items, last.query, `&${new URLSearchParams(choice)}`);
    },

    pick(multiple, take, isFolder = false) {
      picker.multiple = multiple;
      picker.webkitdirectory = isFolder;
      picker.onchange = () => {
        take([...picker.files]);
        picker.value = "";
      };
      picker.click();
    },
  };
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#open-file")) dash.uploads.pick(true, open);
    if (target.closest("#open-folder")) dash.uploads.pick(false, open, true);
    if (target.closest(".add-annotations")) dash.uploads.pick(false, annotate);
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.documentElement.classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      dash.folders.dropped(event.dataTransfer).then(send, () => say("The folder could not be read."));
    });
  }
})();
