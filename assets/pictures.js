// Charts that can stand anywhere among plain elements.
(() => {
  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => target.draw()));

  class Chart extends HTMLElement {
    connectedCallback() {
      sizes.observe(this);
    }
    draw() {
      if (!this.isConnected || !this.clientWidth) return;
      if (!window.Plotly) return void setTimeout(() => this.draw(), 100);
      const plot = this.firstChild ?? this.appendChild(document.createElement("div"));
      const layout = { ...this.payload.layout, width: this.clientWidth, height: this.clientHeight };
      // The bar of buttons has one that would send the user's data to Plotly.
      Plotly.react(plot, this.payload.data, layout, { displayModeBar: false, showTips: false });
    }
    disconnectedCallback() {
      sizes.unobserve(this);
      if (this.firstChild) Plotly.purge(this.firstChild);
    }
  }

  customElements.define("mc-chart", Chart);
})();
