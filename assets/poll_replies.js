// Reads the reply to a poll, whose arrays come in binary and only once. app/polling/wire.py
// describes it.
(() => {
  window.dash_clientside ??= {};
  const dash = window.dash_clientside;
  const MOST_BYTES = 200e6;
  const MOST_ARRAYS = 300;
  // By digest, with the latest to be used last.
  const held = new Map();

  dash.replies = {
    // Arrays are dropped only here, so all that a poll names are there when its reply is read.
    digestsHeld() {
      let bytes = [...held.values()].reduce((sum, array) => sum + array.byteLength, 0);
      for (const [digest, array] of held) {
        if (bytes <= MOST_BYTES && held.size <= MOST_ARRAYS) break;
        held.delete(digest);
        bytes -= array.byteLength;
      }
      return [...held.keys()];
    },

    read(body) {
      const end = new Uint8Array(body).indexOf(0);
      const text = new TextDecoder().decode(end < 0 ? body : body.slice(0, end));
      return JSON.parse(text, (_, value) => {
        if (!value?.dtype || !value.digest) return value;
        const { dtype, digest, start, bytes, isKept = true } = value;
        const sent = () => body.slice(end + 1 + start, end + 1 + start + bytes);
        const array = held.get(digest) ?? new window.mapArrays.TYPES[dtype](sent());
        held.delete(digest);
        if (isKept) held.set(digest, array);
        return array;
      });
    },
  };
})();
