// Any figure on the open tab as a slide: with its legend, rows, settings and a caption.
(() => {
  const dash = (window.dash_clientside ??= {});
  const [WIDTH, HEIGHT, MARGIN, LEGEND] = [1920, 1080, 64, 380];
  const CURVES = "Read how well each map keeps the k nearest rows. High scores do not show that islands are real.";
  const ISLANDS = "Boundaries are judged in the reference space. They do not show that the groups matter, or what caused them.";
  const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter((part) => part.checkVisibility({ visibilityProperty: true }));
  const textOf = (part) => (part ? [...part.childNodes].map((child) => child.textContent.trim()).filter(Boolean).join(" · ") : "");
  const said = (selector) => document.querySelector(selector)?.textContent ?? "";
  const node = (type, props, ...children) => ({ type, props: { ...props, children } });
  let figures = [];

  const scoresOf = (panel) => `${all(".scores > *", panel).map((score) => [...score.childNodes].filter((part) => !part.matches?.(".in-short")).map((part) => part.textContent).join("")).join(", ")}.`;

  const about = (selector) => document.querySelector(`${selector} [data-settings]`)?.dataset;
  const axisOf = (curve) => `${curve.dataset.caption} ${document.querySelector("#curve-key .hint")?.dataset.caption ?? ""}`;

  function onMaps() {
    const panels = all(".panel.current");
    const legend = all(".legend > div:not(.measure), #measure-legend");
    const named = panels.map((panel) => ({ parts: [panel], legend, maps: [about(`#${panel.id}`)], title: about(`#${panel.id}`).label }));
    const maps = named.flatMap((one) => one.maps);
    return [
      ...(panels.length > 1 ? [{ title: "The maps side by side", parts: panels, legend, isWide: true, maps, caption: `${said("#main-verdict p:not(.waiting)")} ${maps.at(-1).caution}` }] : []),
      ...named.map(({ parts: [panel], ...one }) => ({ ...one, parts: all(".map", panel), caption: `${scoresOf(panel)} ${one.maps[0].caution}` })),
      ...all(".curve").map((curve) => ({ title: curve.querySelector("h3").firstChild.textContent, parts: [curve], legend: all("#curve-key > :not(.hint)"), maps, caption: `${CURVES} ${axisOf(curve)}` })),
    ];
  }

  function onIslands() {
    const common = { maps: [about("#about-islands")].filter(Boolean), caption: `${said("#island-verdict p")} ${ISLANDS}` };
    const withWords = (part) => [part.previousElementSibling, part, part.nextElementSibling];
    return [
      ...all("#tabs[data-remedying] .remedy").map((part) => ({ title: "Before and after", parts: [part] })),
      { title: "The islands", parts: all(".picture .map"), legend: all(".island-table").map(islandKey), caption: `${common.caption} ${common.maps[0]?.caution ?? ""}` },
      ...all("#island-list .dot-plot").map((part) => ({ title: "Markers", parts: [part], legend: all(".island-table").map(islandKey) })),
      ...all("#island-detail .markers").map((part) => ({ title: `${document.querySelector("#island-detail h2").dataset.name}: its markers`, parts: withWords(part) })),
      ...all("#island-detail > :is(.gallery, .row-list)").slice(0, 1).map((part) => ({ title: `${document.querySelector("#island-detail h2").dataset.name}: typical rows`, parts: [part] })),
      ...all("#island-list .pairs").map((part) => ({ title: "Every pair", parts: [part] })),
      ...all("#island-detail .profile").map((part) => ({ title: "The boundary", parts: withWords(part) })),
      ...all("#island-detail .differences").map((part) => ({ title: `${document.querySelector("#island-detail h2").dataset.name}: what sets it apart`, parts: withWords(part) })),
    ].map((figure) => ({ ...common, ...figure }));
  }

  function islandKey(table) {
    const key = document.createElement("div");
    for (const island of all(".island", table)) {
      const [swatch, name, size, badge] = island.cloneNode(true).querySelectorAll(".swatch, b, td:nth-child(2), .badge");
      const entry = Object.assign(document.createElement("span"), { className: "legend-entry" });
      const label = island.nextElementSibling?.querySelector(".island-label")?.textContent;
      entry.append(swatch, `${name.textContent}${label ? `: ${label}` : ""} (${size.textContent} rows) ${badge?.textContent ?? ""}`);
      key.append(entry);
    }
    return key;
  }

  function onStudy({ tab }) {
    const caption = [said("#study-body :is(.lead, .verdict)"), tab === "labels" ? said("#study-body .problem") : "", said("#study-body .caveat")].join(" ");
    const common = { maps: tab === "claims" ? [] : [about("#about-study")].filter(Boolean), caption };
    const subject = said("#study-views [aria-current]");
    const legend = all("#study-legend");
    const inCard = (part) => {
      const check = part.closest(".check");
      const words = check ? `${check.querySelector("p").textContent} ${[...check.querySelectorAll("dt")].map((term) => `${term.textContent}: ${term.nextSibling.textContent}.`).join(" ")}` : said(".claim-card .verdict");
      const facts = all(".facts dt").filter((term) => ["Reference", "Map", "Scale"].includes(term.textContent));
      const drawn = said(".claim-card .marked") && `The groups were ${said(".claim-card .marked")}.`;
      const [outcome, ...statement] = [...document.querySelector(".claim-card h2").childNodes].map((part) => part.textContent);
      const claim = `The claim: “${statement.join("").trim()}”`;
      const subtitle = `${check ? `${claim}. ` : ""}Outcome: ${outcome}. ${said(".claim-card .withdrawn")}`;
      return { title: check ? textOf(check.querySelector("h4")) : claim, subtitle, caption: `${words} ${drawn} ${said(".claim-card .caveat")}`, settings: facts.map((term) => term.nextSibling.textContent).join(" · "), legend: check ? [] : all(".facts .member") };
    };
    return [
      ...all("#study-body .tiles").map((part) => ({ title: subject, parts: [part], legend })),
      ...all("#study-body .row-list").map((part) => ({ title: `${subject}: the top of the list`, parts: all("tr", part).slice(0, 13) })),
      ...all("#study-body .heat").slice(0, 1).map((part) => ({ title: subject, parts: [part] })),
      ...all("#study-body figure").map((part) => ({ parts: [part], ...(tab === "claims" ? inCard(part) : { title: `${subject}: ${part.querySelector("h3")?.firstChild.textContent ?? ""}` }) })),
      ...all("#study-tab .side .map").map((part) => ({ title: said("#study-title"), parts: [part], legend, caption: `${said("#study-body .lead")} ${about("#about-study")?.caution ?? ""}` })),
    ].map((figure) => ({ ...common, ...figure }));
  }

  function settingsOf(maps, view) {
    const fitted = maps.filter(({ label, settings }) => label !== settings).map(({ settings }) => settings);
    const reference = dash.view.opened.summary;
    const faded = view.selection || view.row ? ["rows outside the selection are faded"] : [];
    return [dash.view.opened.name, ...reference, ...faded, `k = ${view.k}`, ...fitted].join(" · ");
  }

  function wrapped(text, size, family, weight = 400) {
    const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${weight} ${size}px ${family}` });
    const lines = [""];
    for (const word of text.match(/\S{1,40}/gu) ?? []) {
      // With room to spare, as another program may use another font.
      if (ruler.measureText(`${lines.at(-1)} ${word}`).width > 0.94 * (WIDTH - 2 * MARGIN)) lines.push(word);
      else lines.push(`${lines.pop()} ${word}`.trim());
    }
    return lines;
  }

  function slide({ title, subtitle = "", parts, legend = [], isWide, maps, caption, settings }) {
    const { shape, fitted } = dash.tracing;
    const style = getComputedStyle(document.documentElement);
    const [paper, ink, muted] = ["--paper", "--ink", "--muted"].map((name) => style.getPropertyValue(name));
    const cropped = parts.some((part) => part.querySelector("[data-zoomed]")) ? " · zoomed in, so not every row is in view" : "";
    const foot = [[caption, ink], [(settings ?? settingsOf(maps, dash.view.now)) + cropped, muted]].flatMap(([text, fill]) => wrapped(text, 24, style.fontFamily).map((line) => [line, fill]));
    const top = HEIGHT - 30 - 34 * foot.length;
    // The largest type in which the title has two lines, or else the smallest.
    const size = [42, 34, 28].find((one) => wrapped(title, one, style.fontFamily, 650).length <= 2) ?? 24;
    const head = [...wrapped(title, size, style.fontFamily, 650).map((line) => [line, size, 650]), ...(subtitle ? wrapped(subtitle, 26, style.fontFamily) : []).map((line) => [line, 26, 400])];
    let below = 34;
    const heading = head.map(([line, points, weight]) => shape("text", { x: MARGIN, y: (below += 1.25 * points), "font-size": points, "font-weight": weight, fill: ink }, line));
    const key = Object.assign(document.createElement("div"), { className: `slide-legend${isWide ? " beneath" : ""}` });
    for (const part of legend) key.append(...[...(part.matches("span") ? [part] : part.childNodes)].map((one) => one.cloneNode(true)));
    key.querySelector(".advice")?.remove();
    document.body.append(key);
    const scale = 24 / parseFloat(style.fontSize);
    const [beside, beneath] = isWide ? [0, scale * key.offsetHeight + 20] : [key.textContent ? LEGEND + 30 : 0, 0];
    const room = { x: MARGIN, y: below + 34, width: WIDTH - 2 * MARGIN - beside, height: top - below - 64 - beneath };
    const made = shape(
      "svg",
      { width: WIDTH, height: HEIGHT, viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "font-family": style.fontFamily },
      shape("rect", { width: WIDTH, height: HEIGHT, fill: paper }),
      ...heading,
      fitted(parts, room),
      fitted([key], isWide ? { ...room, y: room.y + room.height + 20, height: beneath - 20 } : { ...room, x: WIDTH - MARGIN - LEGEND, width: LEGEND }, scale),
      ...foot.map(([line, fill], n) => shape("text", { x: MARGIN, y: top + 34 * n + 14, "font-size": 24, fill }, line)),
    );
    key.remove();
    return new Blob([new XMLSerializer().serializeToString(made)], { type: "image/svg+xml" });
  }

  async function asPng(svg) {
    const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
    await image.decode();
    const canvas = new OffscreenCanvas(WIDTH, HEIGHT);
    canvas.getContext("2d").drawImage(image, 0, 0);
    URL.revokeObjectURL(image.src);
    return canvas.convertToBlob();
  }

  async function save(figure, format) {
    const svg = slide(figure);
    const href = URL.createObjectURL(format === "png" ? await asPng(svg) : svg);
    const name = `${dash.view.opened.name.split(".")[0]} ${figure.title}`.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 80);
    Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  function figuresNow() {
    const view = dash.view.now;
    return view ? ({ maps: onMaps, islands: onIslands, compare: dash.compare.figures, data: () => [], summary: () => [] }[view.tab] ?? onStudy)(view) : [];
  }

  function list() {
    const view = dash.view.now;
    figures = figuresNow();
    const button = (n, format) => node("button", { className: "button", "data-figure": n, "data-format": format, "aria-label": `${figures[n].title} as ${format.toUpperCase()}` }, format.toUpperCase());
    const lines = figures.map(({ title }, n) => node("li", {}, node("span", { title }, title), button(n, "png"), button(n, "svg")));
    // The server draws the summary slide, so these are copies of its tab's own buttons.
    const formats = view?.tab === "summary" ? [...document.querySelectorAll("#study-controls [data-slide]")] : [];
    const copy = (one) => node("button", { className: "button", "data-slide": one.dataset.slide, "aria-label": one.ariaLabel }, one.textContent);
    if (formats.length) lines.push(node("li", {}, node("span", {}, "The slide"), ...formats.map(copy)));
    dash.page.render(lines.length ? lines : [node("li", { className: "hint" }, "None yet.")], "figures");
  }

  document.addEventListener("click", async ({ target }) => {
    if (target.closest("[data-menu=export-menu]")) list();
    const { figure, format } = target.closest("[data-figure]")?.dataset ?? {};
    if (!format) return;
    const { title } = figures[figure];
    // Its caption is from the controls, and it may have been drawn again since the menu opened.
    if (!(await dash.view.hasCaughtUp())) return;
    const now = figuresNow();
    const found = now[figure]?.title === title ? now[figure] : now.find((one) => one.title === title);
    if (found) save(found, format);
  });
})();
