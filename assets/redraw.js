// Replaces an element's children, but not the control that the user is in: a box that is replaced
// loses what is half typed, and a list closes.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const KEPT = "textarea, select, input:not([type=checkbox], [type=radio], [type=range])";
  const halfTyped = new WeakSet();
  let isRedrawing = false;

  const nameOf = (control) => control.dataset.key ?? control.getAttribute("name");

  function pathTo(part, root) {
    return part === root ? [] : [...pathTo(part.parentNode, root), part];
  }

  function takeAttributes(old, fresh) {
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
  }

  function takeSiblings(old, fresh) {
    const siblings = [...fresh.parentNode.childNodes];
    for (const node of [...old.parentNode.childNodes]) if (node !== old) node.remove();
    old.before(...siblings.slice(0, siblings.indexOf(fresh)));
    old.after(...siblings.slice(siblings.indexOf(fresh) + 1));
  }

  function takeValue(control, twin) {
    const { value } = twin;
    if (control.options && control.innerHTML !== twin.innerHTML) {
      control.replaceChildren(...twin.childNodes);
    }
    if (!halfTyped.has(control) && control.value !== value) control.value = value;
  }

  function replace(parent, fresh) {
    const active = document.activeElement;
    const name = parent.contains(active) && nameOf(active);
    const isTwin = (one) =>
      nameOf(one) === name && (one.type !== "checkbox" || one.value === active.value);
    const twin = name && [...fresh.querySelectorAll("[data-key], [name]")].find(isTwin);
    const [ours, theirs] = twin ? [pathTo(active, parent), pathTo(twin, fresh)] : [[], []];
    const tags = (path) => path.map(({ tagName }) => tagName).join();
    if (!twin || !active.matches(KEPT) || tags(ours) !== tags(theirs)) {
      parent.replaceChildren(fresh);
      if (twin) twin.focus({ preventScroll: true });
      return;
    }
    for (const [depth, old] of ours.entries()) {
      takeAttributes(old, theirs[depth]);
      takeSiblings(old, theirs[depth]);
    }
    takeValue(active, twin);
  }

  dash.redraw = (parent, nodes) => {
    const fresh = new DocumentFragment();
    fresh.append(...nodes);
    const folds = [...fresh.querySelectorAll("details")];
    for (const [n, { open }] of parent.querySelectorAll("details").entries()) {
      if (open) folds[n]?.setAttribute("open", "");
    }
    isRedrawing = true;
    try {
      replace(parent, fresh);
    } finally {
      isRedrawing = false;
    }
  };

  addEventListener("input", ({ target }) => halfTyped.add(target), true);
  addEventListener(
    "change",
    (event) => {
      halfTyped.delete(event.target);
      // A control that is taken away reports a change as it loses the focus.
      if (isRedrawing) event.stopPropagation();
    },
    true,
  );
})();
