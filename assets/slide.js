// The buttons that download the summary slide.
document.addEventListener("click", ({ target }) => {
  const format = target.closest("[data-slide]")?.dataset.slide;
  if (!format) return;
  window.dash_clientside.set_props("slide-asked", { data: { format, stamp: Math.random() } });
});
