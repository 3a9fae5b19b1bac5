"use strict";

const ROWS_WORTH_A_FILTER = 12;
const collator = new Intl.Collator("en", { numeric: true });

// A cell with no number goes last in either direction, so that a failure never looks like a best.
function compareKeys(a, b, direction) {
  if (typeof a === "string") return direction * collator.compare(a, b);
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
  return direction * (a - b);
}

function sortBy(table, heading) {
  const numeric = heading.classList.contains("number");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const body = table.tBodies[0];
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: numeric ? Number(cell.dataset.value) : cell.textContent };
  });
  keyed.sort((a, b) => compareKeys(a.key, b.key, direction));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
}

function addFilter(table) {
  const input = document.createElement("input");
  input.type = "search";
  input.name = `${table.id}-filter`;
  input.placeholder = input.ariaLabel = "Filter the rows";
  input.addEventListener("input", () => {
    const words = input.value.toLowerCase().split(/\s+/);
    for (const row of Array.from(table.tBodies[0].rows)) {
      const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
  });
  table.parentElement.before(input);
}

for (const table of document.querySelectorAll("table")) {
  for (const heading of table.tHead.rows[0].cells) {
    heading.addEventListener("click", () => sortBy(table, heading));
  }
  if (table.tBodies[0].rows.length > ROWS_WORTH_A_FILTER) addFilter(table);
}
