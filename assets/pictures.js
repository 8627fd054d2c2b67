// Charts that can stand anywhere among plain elements.
(() => {
  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => target.draw()));

  // Plotly cuts off a title that is longer than its axis.
  function wrapped(text, ems) {
    const most = Math.max(12, Math.floor((ems - 5) / 0.6));
    return text.replace(new RegExp(`(.{1,${most}}|\\S+)(?: +|$)`, "g"), "$1<br>").replace(/<br>$/, "");
  }

  class Chart extends HTMLElement {
    connectedCallback() {
      sizes.observe(this);
    }
    draw() {
      if (!this.isConnected || !this.clientWidth) return;
      if (!window.Plotly) return void setTimeout(() => this.draw(), 100);
      const plot = this.firstChild ?? this.appendChild(document.createElement("div"));
      const layout = { ...this.payload.layout, width: this.clientWidth, height: this.clientHeight };
      // Its text is as large as the page's hints, which grow in a presentation.
      const size = 0.85 * parseFloat(getComputedStyle(document.documentElement).fontSize);
      layout.font = { ...layout.font, size };
      for (const [name, room] of [["xaxis", layout.width], ["yaxis", layout.height]]) {
        const { title } = layout[name];
        if (title) layout[name] = { ...layout[name], title: { ...title, text: wrapped(title.text, room / size) } };
      }
      // The bar of buttons has one that would send the user's data to Plotly.
      // A new plot, as one that is only updated keeps its legend where the old size had it.
      Plotly.newPlot(plot, this.payload.data, layout, { displayModeBar: false, showTips: false });
    }
    disconnectedCallback() {
      sizes.unobserve(this);
      if (this.firstChild) Plotly.purge(this.firstChild);
    }
  }

  customElements.define("mc-chart", Chart);
})();
