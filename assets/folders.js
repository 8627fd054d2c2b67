// The files in whatever is dropped, each with its path from the folder that was dropped.
(() => {
  window.dash_clientside ??= {};
  const promised = (ask) => new Promise(ask);

  async function filesIn(entry) {
    if (entry.isFile) {
      return [{ path: entry.fullPath.slice(1), file: await promised(entry.file.bind(entry)) }];
    }
    const reader = entry.createReader();
    const found = [];
    // A browser gives a hundred entries at a time.
    for (;;) {
      const entries = await promised(reader.readEntries.bind(reader));
      if (!entries.length) return found.flat();
      found.push((await Promise.all(entries.map(filesIn))).flat());
    }
  }

  window.dash_clientside.folders = {
    picked: (files) => files.map((file) => ({ path: file.webkitRelativePath || file.name, file })),

    // The entries are there only for as long as the event lasts.
    async dropped({ items, files }) {
      const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
      if (!entries.some((entry) => entry.isDirectory)) return this.picked([...files]);
      return (await Promise.all(entries.map(filesIn))).flat();
    },
  };
})();
