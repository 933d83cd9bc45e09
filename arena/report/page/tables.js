// Sorting the standings, and reading out a cell of the head-to-head map.

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const reversed = { ascending: "descending", descending: "ascending" };
  const order = reversed[heading.getAttribute("aria-sort")] ?? heading.dataset.first ?? "descending";
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const compare = heading.classList.contains("name")
    ? new Intl.Collator("en", { numeric: true }).compare
    : (a, b) => a - b;
  const sign = order === "ascending" ? 1 : -1;
  const rows = [...body.rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex].dataset.value);
    // A bot with no figure stays last, whichever way the column runs.
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    return sign * compare(a, b);
  });
  body.append(...rows);
}

function readOut({ target, currentTarget: map }) {
  if (!target.matches("tbody td")) return;
  const rows = [target.parentElement, map.tBodies[0].rows[target.cellIndex - 1]];
  const [bot, opponent] = rows.map((row) => row.querySelector(".name").innerText);
  const result = target.textContent ? target.textContent + map.dataset.unit : "no games";
  map.querySelector(".read")?.classList.remove("read");
  target.classList.add("read");
  document.getElementById("readout").textContent = `${bot} against ${opponent}: ${result}`;
}

for (const heading of document.querySelectorAll(".sortable th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
document.querySelector(".map")?.addEventListener("pointerover", readOut);
