// Wraps the `widget` above for a notebook. Whatever it marks `data-needs-kernel` is put out of use
// while there is no kernel, so that nothing is typed or dragged in vain.

const EDITING_KEYS = /^([acvxyz]|Arrow.*|Home|End|Backspace|Delete|Insert)$/i;

// Plain keys stay in the widget, since in Lab a D D deletes the cell. Commands go to Lab.
function shareKeys(el) {
  el.addEventListener("keydown", (event) => event.stopPropagation());
  el.addEventListener("keydown", (event) => {
    const cell = el.closest(".jp-Cell");
    const { key, shiftKey, altKey, ctrlKey, metaKey } = event;
    const runs = key === "Enter" && (shiftKey || altKey || ctrlKey || metaKey);
    const leaves = key === "Escape" && event.target.matches("input:not([type=range]), textarea");
    const commands = (ctrlKey || metaKey) && !altKey && !EDITING_KEYS.test(key); // Ctrl+Alt is AltGr
    if (!cell || !(runs || leaves || commands)) return;
    event.stopPropagation();
    if (runs || leaves) cell.focus({ preventScroll: true });
    const taken = !cell.dispatchEvent(new KeyboardEvent("keydown", event));
    if (taken || runs) event.preventDefault();
  }, true);
}

function watchKernel(model, el) {
  const notice = Object.assign(document.createElement("p"), { className: "stepper-notice", role: "alert" });
  el.prepend(notice);
  // ipywidgets knows of a restart. Only Lab's own connection knows of a crash or a lost server.
  const kernel = model.widget_manager?.kernel;
  const signals = [kernel?.connectionStatusChanged, kernel?.statusChanged, kernel?.disposed];
  let ended = false;
  function show() {
    ended ||= Boolean(kernel?.isDisposed) || /restarting|dead/.test(kernel?.status);
    const gone = ended || /^(connecting|disconnected)$/.test(kernel?.connectionStatus);
    const text = model.get(gone ? "_no_kernel" : "_not_saved");
    if (notice.textContent !== text) notice.textContent = text;
    for (const part of el.querySelectorAll("[data-needs-kernel]")) part.inert = gone;
  }
  for (const signal of signals) signal?.connect(show);
  model.on("comm_live_update", () => ((ended = true), show()));
  model.on("change:_not_saved", show);
  show();
  return () => signals.forEach((signal) => signal?.disconnect(show));
}

// anywidget would write its `_css` again for each widget, and the browser would restyle the page.
function addStyle(model) {
  const id = model.get("_anywidget_id");
  const sheet = document.getElementById(id) ?? document.head.appendChild(Object.assign(document.createElement("style"), { id }));
  if (sheet.textContent !== model.get("_sheet")) sheet.textContent = model.get("_sheet");
}

export default {
  render({ model, el }) {
    addStyle(model);
    const stops = [widget.render({ model, el }), watchKernel(model, el)];
    shareKeys(el);
    return () => stops.forEach((stop) => stop?.());
  },
};
