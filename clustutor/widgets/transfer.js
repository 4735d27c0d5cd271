// A message over 10 MiB closes the connection, so a file goes in pieces, each after a reply.
const PIECE = 1 << 20;
const UPLOAD = `
<button class="jupyter-button">Upload a file</button>
<input type="file" accept=".csv,.tsv,.txt,.data,.dat,.xlsx,.arff,.json" hidden>
<span role="status"></span>
<textarea rows="4" aria-label="Pasted table" style="display: block; width: 97%; margin: 4px 2px"
  placeholder="or paste a table or a list of points, then click outside"></textarea>`;

function asker(model) {
  const waiting = [];
  model.on("msg:custom", (reply, buffers) => waiting.shift()?.([reply, buffers]));
  return (request, buffers) =>
    new Promise((resolve) => {
      waiting.push(resolve);
      model.send(request, undefined, buffers);
    });
}

function upload(model, el, ask) {
  el.innerHTML = UPLOAD;
  const [button, chooser, status, paste] = el.children;
  let latest = 0;
  async function send(blob, name) {
    const turn = ++latest;
    const [{ accepted }] = await ask({ do: "begin", name, size: blob.size });
    for (let at = 0; accepted && at < blob.size; at += PIECE) {
      const piece = await blob.slice(at, at + PIECE).arrayBuffer();
      if (turn !== latest) return;
      status.textContent = `${Math.floor((100 * at) / blob.size)}%`;
      await ask({ do: "piece" }, [piece]);
    }
    status.textContent = "";
  }
  button.onclick = () => chooser.click();
  chooser.onchange = () => {
    const [file] = chooser.files;
    paste.value = chooser.value = ""; // so that the same file, or text, can be given again
    if (file) send(file, file.name);
  };
  paste.value = model.get("text");
  paste.onchange = () => send(new Blob(["\ufeff", paste.value]), "");
}

function download(el, ask) {
  el.innerHTML = `<button class="jupyter-button">Download</button>`;
  el.firstChild.onclick = async () => {
    await ask({ do: "wait" }); // a slider holds back its last move until the kernel is idle
    const [{ name }, buffers] = await ask({ do: "download" });
    if (!name) return;
    const href = URL.createObjectURL(new Blob(buffers));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
}

function render({ model, el }) {
  el.dataset.lmSuppressShortcuts = "true";
  if (model.get("text") === undefined) download(el, asker(model));
  else upload(model, el, asker(model));
}

export default { render };
