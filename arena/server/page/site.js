// What makes the pages pleasant. They all work without it.

function showLocalTimes(root) {
  for (const time of root.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

// A part with data-live is fetched again after so many seconds, and replaced if it has changed.
const liveParts = () => [...document.querySelectorAll("[data-live]")];
const asServed = new Map(liveParts().map((old) => [old.id, old.innerHTML]));

function replacePart(old, fresh) {
  old.dataset.live = fresh.dataset.live;
  const focused = old.contains(document.activeElement) && document.activeElement;
  // A link is found again by its address. A field or a button would lose what was being done.
  if (asServed.get(old.id) === fresh.innerHTML || (focused && !focused.href)) return;
  asServed.set(old.id, fresh.innerHTML);
  showLocalTimes(fresh);
  old.replaceChildren(...fresh.childNodes);
  const address = focused && focused.getAttribute("href");
  [...old.querySelectorAll("a")].find((link) => link.getAttribute("href") === address)?.focus({ preventScroll: true });
}

async function refresh() {
  try {
    const answer = document.hidden ? null : await fetch(location.pathname);
    if (answer?.ok) {
      const page = new DOMParser().parseFromString(await answer.text(), "text/html");
      for (const old of liveParts()) replacePart(old, page.getElementById(old.id));
    }
  } catch {
    // The server may be restarting.
  }
  refreshLater();
}

function refreshLater() {
  const seconds = liveParts().map((old) => Number(old.dataset.live));
  if (seconds.length) setTimeout(refresh, 1000 * Math.min(...seconds));
}

// Enter keeps the indent. Tab is left alone, so that the keyboard can leave the editor.
function helpWithEditing(editor) {
  const before = () => editor.value.slice(0, editor.selectionStart).split("\n");
  const tellLine = () => (document.getElementById("caret").textContent = `Line ${before().length}`);
  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) return editor.form.requestSubmit();
    const line = before().at(-1);
    document.execCommand("insertText", false, `\n${line.match(/^\s*/)[0]}${/:\s*$/.test(line) ? "    " : ""}`);
  });
  for (const name of ["keyup", "click"]) editor.addEventListener(name, tellLine);
}

showLocalTimes(document);
refreshLater();
document.querySelectorAll("#editor").forEach(helpWithEditing);
