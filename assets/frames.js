// Shows t-SNE as it settles. Frames go on a plain canvas, which costs far less than a WebGL plot.
(() => {
  const dash = (window.dash_clientside ??= {});
  const INSET = 0.88;
  const MOST_ROUND_POINTS = 2500;
  let watched = null;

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

  async function follow(mine, canvas) {
    for (let seen = 0; watched === mine; ) {
      const answer = await fetch(`_frames/${mine.key}?after=${seen}`);
      const frame = new Int16Array(await answer.arrayBuffer());
      if (answer.status !== 200 || watched !== mine) return;
      seen = answer.headers.get("Frame");
      if (!frame.length) continue;
      draw(canvas, frame);
      canvas.parentElement.dataset.frame = seen;
    }
  }

  dash.frames = {
    // A fit's key starts the show, and null ends it.
    watch(key) {
      if (key && key === watched?.key) return;
      const canvas = document.querySelector("#panel-tsne .frames");
      watched = key && { key };
      if (!key) return delete canvas.parentElement.dataset.frame;
      const mine = watched;
      // Should the frames stop, the next answer about this fit starts them again.
      follow(mine, canvas).catch(() => {}).finally(() => watched === mine && (watched = null));
    },
  };
})();
