// A row's picture and text, fetched when it is looked at; and the controls of a group.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  // A pointer that only passes over a row asks for nothing.
  const PAUSE_MS = 60;
  let pause = null;
  let draft = null;

  const addressOf = (position) => `_rows/${dash.view.now.reference.dataset}/${position}`;

  class RowPicture extends HTMLElement {
    connectedCallback() {
      if (this.firstChild) return;
      const image = Object.assign(new Image(), { loading: "lazy", alt: "" });
      image.addEventListener("error", () => {
        image.remove();
        Object.assign(this, { className: "unreadable", title: "No picture can be read" });
      });
      image.src = `${addressOf(this.dataset.position)}/picture?size=${this.dataset.size ?? "small"}`;
      this.append(image);
    }
  }
  customElements.define("mc-picture", RowPicture);

  async function addTexts(details, position) {
    const answer = await fetch(addressOf(position)).catch(() => null);
    for (const text of answer?.ok ? await answer.json() : []) {
      const isTheHeading = details.parentElement?.firstChild.data.split("\n")[0] === text;
      if (!isTheHeading) details.appendChild(document.createElement("p")).textContent = text;
    }
  }

  function keepInView(tip, mouse) {
    const isLow = mouse.clientY + 16 + tip.offsetHeight > innerHeight - 8;
    const top = isLow ? mouse.clientY - 12 - tip.offsetHeight : mouse.clientY + 16;
    tip.style.left = `${Math.min(mouse.clientX + 14, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${Math.max(top, 4)}px`;
  }

  dash.rows = {
    // `has` says whether the rows have `texts` and `pictures`.
    fillTip(tip, mouse, position, has) {
      const details = Object.assign(document.createElement("div"), { className: "row-details" });
      tip.append(details);
      keepInView(tip, mouse);
      clearTimeout(pause);
      pause = setTimeout(async () => {
        if (has.pictures) {
          const picture = document.createElement("mc-picture");
          Object.assign(picture.dataset, { position, size: "large" });
          details.append(picture);
        }
        if (has.texts) await addTexts(details, position);
        if (details.isConnected) keepInView(tip, mouse);
      }, PAUSE_MS);
    },
  };

  const ask = (store, asked) => dash.set_props(store, { data: { ...asked, stamp: Math.random() } });

  // The list drops a value that is not among its options, so the two are set together.
  function colourBy(gene) {
    const { options } = window.dash_component_api.getLayout("colour").props;
    const others = options.filter(({ value }) => value !== gene);
    dash.set_props("colour", { options: [...others, { label: gene, value: gene }], value: gene });
    dash.set_props("overlay", { value: "none" });
    dash.set_props("tab", { value: "maps" });
  }

  // What is typed outlasts a redrawing of the panel, as when the reruns come in.
  function commitName(box) {
    if (draft?.group !== box.dataset.rename || !box.isConnected) return;
    ask("renamed", { ...JSON.parse(draft.group), name: draft.name });
    draft = null;
  }
  document.addEventListener("input", ({ target }) => {
    if (target.matches("[data-rename]"))
      draft = { group: target.dataset.rename, name: target.value };
  });
  document.addEventListener("rendered", ({ target }) => {
    const box = target.querySelector("[data-rename]");
    if (box && box.dataset.rename === draft?.group) box.value = draft.name;
  });
  document.addEventListener("focusout", ({ target }) => {
    if (target.matches("[data-rename]")) setTimeout(() => commitName(target));
  });

  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target.matches("[data-rename]")) commitName(target);
    // A list opens on its chosen option, where a gene's name would be typed in vain.
    const search = target.closest(".dash-dropdown-content")?.querySelector("input[type=search]");
    if (key?.length === 1 && key !== " ") search?.focus();
  });
  document.addEventListener("click", ({ target }) => {
    const sides = target.closest("[data-markers]")?.dataset.markers;
    if (sides) ask("markers-asked", JSON.parse(sides));
    const gene = target.closest("[data-gene]")?.dataset.gene;
    if (gene) colourBy(gene);
  });
})();
