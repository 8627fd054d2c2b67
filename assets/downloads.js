// Fetches a file that app/server/downloads.py has offered.
window.dash_clientside ??= {};
window.dash_clientside.downloads = {
  start(link) {
    if (link) Object.assign(document.createElement("a"), link).click();
  },
};
