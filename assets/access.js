// Dash's controls take no ARIA attributes, and some of their own are wrong. This mends them.
(() => {
  const NAMES = { tab: "Tab" };
  const nameOf = (part) => NAMES[part.id] ?? part.closest(".field")?.ariaLabel ?? "Choices";
  const MENDS = {
    // The lists hold real radio buttons, which need no other role around them.
    ".dash-options-list[role=listbox]": (list) => Object.assign(list, { role: "radiogroup", ariaLabel: nameOf(list) }),
    ".dash-options-list-option[aria-selected]": (option) => Object.assign(option, { role: null, ariaSelected: null }),
    ":is(.dash-slider-thumb, .dash-range-slider-input, .dash-dropdown-content):not([aria-label])": (part) => (part.ariaLabel = nameOf(part)),
    // A hidden box takes the focus in the button's place.
    ".dash-dropdown[tabindex='-1']": (button) => {
      button.tabIndex = 0;
      button.previousElementSibling.hidden = true;
    },
  };

  function mend() {
    for (const [selector, act] of Object.entries(MENDS)) document.querySelectorAll(selector).forEach(act);
  }

  new MutationObserver(mend).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-selected"] });
})();
