// Files that are dropped or picked go to the server as a stream, with progress.
(() => {
  const dash = (window.dash_clientside ??= {});
  const say = (text) => dash.set_props("notice", { children: text });
  let sending = null;

  // Resolves to the id of the new dataset. `query` says which dataset the file annotates, if any.
  function send(file, query = "") {
    return new Promise((resolve, reject) => {
      const { limit, refusal } = document.getElementById("open-file").dataset;
      if (file.size > Number(limit)) return reject(refusal);
      sending?.abort();
      const request = (sending = new XMLHttpRequest());
      request.open("PUT", `_upload?name=${encodeURIComponent(file.name)}${query}`);
      request.responseType = "json";
      request.upload.onprogress = ({ loaded, total }) =>
        say(`Sending ${file.name}: ${Math.round((100 * loaded) / (total || 1))}%`);
      request.upload.onload = () => say(`Reading ${file.name}…`);
      request.onerror = () =>
        reject(`${file.name} could not be sent. Is it a folder, or the server down?`);
      request.onload = () => {
        const { dataset, problem } = request.response ?? {};
        if (dataset) resolve(dataset);
        else reject(problem ?? `The server could not open ${file.name} (status ${request.status}).`);
      };
      request.send(file);
    });
  }

  const show = (dataset, problem) =>
    dash.set_props("edited", { data: { dataset, problem, stamp: Math.random() } });

  async function open(files) {
    if (files.length > 2) return say("Open one file, or two: the data and its annotations.");
    const isMeta = ({ name }) => Number(/meta|label|annot|design|pheno/i.test(name));
    const [data, meta] = files.sort((a, b) => isMeta(a) - isMeta(b) || b.size - a.size);
    const dataset = data && (await send(data).catch((problem) => void say(problem)));
    if (!dataset) return;
    if (!meta) return show(dataset);
    send(meta, `&annotates=${dataset}`).then(show, (problem) => show(dataset, problem));
  }

  function annotate([file]) {
    const { reference, query } = dash.data.opened;
    if (file) send(file, `&annotates=${reference.dataset}&${query}`).then(show, say);
  }

  const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  document.body.append(picker);
  dash.uploads = {
    pick(multiple, take) {
      picker.multiple = multiple;
      picker.onchange = () => {
        take([...picker.files]);
        picker.value = "";
      };
      picker.click();
    },
  };
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#open-file")) dash.uploads.pick(true, open);
    if (target.closest(".add-annotations")) dash.uploads.pick(false, annotate);
  });

  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.documentElement.classList.toggle("dropping", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
})();
