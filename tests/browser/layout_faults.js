// What is wrong with the page as it is laid out: sideways scroll, clipped text, text over text.
() => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push(`scrolls sideways: ${root.scrollWidth}`);
  const where = (part) => `#${part.closest("[id]")?.id} ${part.getAttribute("class") ?? part.tagName}`;
  const cut = (a, b) => ({
    left: Math.max(a.left, b.left),
    right: Math.min(a.right, b.right),
    top: Math.max(a.top, b.top),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const spans = (box, least) => box.right - box.left > least && box.bottom - box.top > least;

  // A name may end in "…" if its tooltip, or its list, has the whole. A number may not.
  function isExcused(holder, part, words) {
    const { textOverflow, webkitLineClamp } = getComputedStyle(holder);
    const isMarked = textOverflow === "ellipsis" || webkitLineClamp !== "none";
    const isNumber = /^[^\p{L}]*\d[^\p{L}]*(against.*)?$/u.test(words);
    return isMarked && !isNumber && Boolean(part.closest("[title], .dash-dropdown, .row-preview"));
  }

  function shown(part, line, words) {
    let box = line;
    for (let holder = part; holder !== document.body; holder = holder.parentElement) {
      const { overflowX, overflowY, display, textOverflow } = getComputedStyle(holder);
      if ((overflowX === "visible" && overflowY === "visible") || display === "inline") continue;
      const inside = cut(box, holder.getBoundingClientRect());
      // The least excess takes whole letters where it ends in "…".
      const slack = textOverflow === "ellipsis" ? 0.2 : 1.5;
      const isCutAcross = inside.right - inside.left < box.right - box.left - slack;
      const isCutDown = inside.bottom - inside.top < 0.8 * (box.bottom - box.top);
      const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
      const isLost = (isCutAcross && !scrolls(overflowX)) || (isCutDown && !scrolls(overflowY));
      // The header's phrase drops its last parts whole.
      const isDropped = holder.matches(".phrase") && !spans(inside, 0);
      if (isLost && !isDropped && !isExcused(holder, part, words)) {
        faults.push(`clipped: “${words}” in ${where(holder)}`);
      }
      if (!spans(inside, 0)) return null;
      box = inside;
    }
    if (box.right > root.clientWidth + 1 || box.left < -1) faults.push(`off the page: “${words}”`);
    return box;
  }

  const lines = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const [text, part] = [walker.currentNode, walker.currentNode.parentElement];
    const words = text.data.trim().slice(0, 60);
    const isSeen = part.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const isApart = part.closest(".spoken, .notice, #tip, #js-plotly-tester, select, textarea, title");
    if (!words || !isSeen || isApart || getComputedStyle(part).fontSize === "0px") continue;
    const range = new Range();
    range.selectNodeContents(text);
    for (const line of range.getClientRects()) {
      const box = spans(line, 0) && shown(part, line.toJSON(), words);
      if (box) lines.push({ box, part, words });
    }
  }
  for (const control of document.querySelectorAll("select, .dash-slider-track, .dash-input-container, .dash-range-slider-input")) {
    if (!control.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const box = shown(control, control.getBoundingClientRect().toJSON(), "a control");
    if (box) lines.push({ box, part: control, words: "a control" });
  }
  // A line's box is taller than its letters, and that of slanted text is much larger.
  const isSlanted = (part) => /rotate\((?!0|-?90)/.test(part.closest("text")?.getAttribute("transform"));
  for (const [n, a] of lines.entries()) {
    for (const b of lines.slice(n + 1)) {
      const both = cut(a.box, b.box);
      const least = 0.35 * Math.min(a.box.bottom - a.box.top, b.box.bottom - b.box.top);
      const overlap = both.right - both.left > 2 && both.bottom - both.top > least;
      const isMeant = [a, b].some(({ part }) => isSlanted(part) || part.closest(".row-list th, .receipt th, #selection-body th"));
      if (overlap && a.part !== b.part && !isMeant) {
        faults.push(`overlap: “${a.words}” in ${where(a.part)} and “${b.words}” in ${where(b.part)}`);
      }
    }
  }
  const cards = [...document.querySelectorAll("#tabs .card")].filter((card) =>
    card.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  for (const card of cards) {
    const spills = card.scrollHeight > card.clientHeight + 2 || card.scrollWidth > card.clientWidth + 2;
    if (spills && getComputedStyle(card).overflow === "visible") faults.push(`spills: ${where(card)}`);
  }
  const header = document.querySelector("header");
  if (header && header.scrollWidth > header.clientWidth) faults.push("the header overflows");
  if (header && header.scrollHeight > header.clientHeight + 1) faults.push("the header wraps");
  return [...new Set(faults)];
}
