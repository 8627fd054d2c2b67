// Shows a map as it settles. Frames go on a plain canvas, which costs far less than a WebGL plot.
(() => {
  const dash = (window.dash_clientside ??= {});
  const INSET = 0.88;
  const MOST_ROUND_POINTS = 2500;

  function draw(canvas, frame) {
    const [step] = frame;
    const count = (frame.length - 1) / 2;
    const { size, colourAt } = dash.maps.looks(count);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const reach = [1, 1];
    for (let n = 0; n < 2 * count; n++) reach[n % 2] = Math.max(reach[n % 2], frame[n + 1]);
    const scale = (INSET / 2) * Math.min(width / reach[0], height / reach[1]);
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.globalAlpha = 0.85;
    for (let n = 0; n < count; n++) {
      const x = width / 2 + scale * frame[2 * n + 1];
      const y = height / 2 - scale * frame[2 * n + 2];
      pen.fillStyle = colourAt(n * step);
      if (count > MOST_ROUND_POINTS) {
        pen.fillRect(x - size / 2, y - size / 2, 0.85 * size, 0.85 * size);
        continue;
      }
      pen.beginPath();
      pen.arc(x, y, size / 2, 0, 2 * Math.PI);
      pen.fill();
    }
  }

  dash.frames = {
    // A frame comes as base64, and null ends the show.
    show(panel, frame) {
      const canvas = document.querySelector(`#panel-${panel} .frames`);
      const { dataset } = canvas.parentElement;
      if (!frame) return delete dataset.frame;
      draw(canvas, new Int16Array(Uint8Array.from(atob(frame), (letter) => letter.charCodeAt(0)).buffer));
      dataset.frame = Number(dataset.frame ?? 0) + 1;
    },
  };
})();
