// Pictures that can stand anywhere among plain elements. A page has only 16 WebGL contexts, so
// small maps are drawn on 2-D canvases, and charts as SVG.
(() => {
  const dash = (window.dash_clientside ??= {});
  const FULL = 65535;
  const MARGIN = 8;
  const NO_ROW = 2 ** 32 - 1;
  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => target.draw()));
  let chosen = new Set();

  class Picture extends HTMLElement {
    connectedCallback() {
      sizes.observe(this);
    }
    disconnectedCallback() {
      sizes.unobserve(this);
    }
  }

  class Dots extends Picture {
    // Each as x, y, radius, colour and opacity.
    dots() {
      const { unpack, looks } = dash.maps;
      const { reach, palette } = this.payload;
      const [x, y, rows, codes] = ["x", "y", "rows", "codes"].map((n) => this.payload[n] && unpack(this.payload[n]));
      const [width, height] = [this.clientWidth, this.clientHeight];
      const scale = Math.min((width - 2 * MARGIN) / reach[0], (height - 2 * MARGIN) / reach[1]) / FULL;
      const { size, colourAt, placeOf } = looks(x.length);
      const radius = Math.max(0.9, (size / 2) * Math.min(1, Math.sqrt(Math.min(width, height) / 420)));
      const style = getComputedStyle(this);
      const [plain, accent] = ["--muted", "--false"].map((name) => style.getPropertyValue(name));
      const dot = (n, ...looks) => [width / 2 + scale * (x[n] - FULL / 2), height / 2 - scale * (y[n] - FULL / 2), radius, ...looks];
      const colourOf = (n) => (codes ? palette[codes[n]] : rows && rows[n] !== NO_ROW ? colourAt(placeOf(rows[n])) : plain);
      const marked = rows && chosen.size ? [...rows.keys()].filter((n) => chosen.has(rows[n])) : null;
      this.dataset.marked = marked?.length ?? 0;
      const ground = Array.from(x, (_, n) => (marked ? dot(n, plain, 0.22) : dot(n, colourOf(n), 0.8)));
      return ground.concat((marked ?? []).map((n) => dot(n, accent, 1)));
    }

    draw() {
      const canvas = this.firstChild ?? this.appendChild(document.createElement("canvas"));
      Object.assign(canvas, { width: this.clientWidth * devicePixelRatio, height: this.clientHeight * devicePixelRatio });
      const pen = canvas.getContext("2d");
      pen.scale(devicePixelRatio, devicePixelRatio);
      for (const [x, y, radius, colour, opacity] of this.dots()) {
        pen.fillStyle = colour;
        pen.globalAlpha = opacity;
        pen.beginPath();
        pen.arc(x, y, radius, 0, 7);
        pen.fill();
      }
    }
  }

  class Chart extends Picture {
    draw() {
      if (!this.isConnected || !this.clientWidth) return;
      if (!window.Plotly) return void setTimeout(() => this.draw(), 100);
      const plot = this.firstChild ?? this.appendChild(document.createElement("div"));
      const layout = { ...this.payload.layout, width: this.clientWidth, height: this.clientHeight };
      // The bar of buttons has one that would send the user's data to Plotly.
      Plotly.react(plot, this.payload.data, layout, { displayModeBar: false, showTips: false });
    }
    disconnectedCallback() {
      super.disconnectedCallback();
      if (this.firstChild) Plotly.purge(this.firstChild);
    }
  }

  customElements.define("mc-dots", Dots);
  customElements.define("mc-chart", Chart);

  dash.dots = {
    repaint(colours, selection) {
      chosen = new Set(selection?.key === colours?.key ? selection?.rows : []);
      // After the maps have taken up the new colours.
      setTimeout(() => document.querySelectorAll("mc-dots").forEach((dots) => dots.draw()));
    },
  };
})();
