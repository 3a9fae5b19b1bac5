"use strict";

const ROWS_WORTH_A_FILTER = 12;
const ROWS_AT_FIRST = 500; // the style sheet hides the rest
const collator = new Intl.Collator("en", { numeric: true });

// A cell with no number goes last in either direction, so that a failure never looks like a best.
function compareKeys(a, b, direction) {
  if (typeof a === "string") return direction * collator.compare(a, b);
  if (Number.isNaN(a) || Number.isNaN(b)) return Number.isNaN(a) - Number.isNaN(b);
  return direction * (a - b);
}

function rowText(row) {
  return Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
}

class Table {
  constructor(element) {
    this.element = element;
    this.rows = Array.from(element.tBodies[0].rows);
    this.words = [];
    for (const heading of element.tHead.rows[0].cells) {
      heading.addEventListener("click", () => this.sortBy(heading));
    }
    if (this.rows.length > ROWS_WORTH_A_FILTER) this.addFilter();
    if (this.rows.length > ROWS_AT_FIRST) this.addShowAll();
  }

  show() {
    const body = document.createElement("tbody");
    for (const row of this.rows) {
      if (this.words.every((word) => rowText(row).includes(word))) body.append(row);
    }
    this.element.tBodies[0].replaceWith(body);
  }

  sortBy(heading) {
    const numeric = heading.classList.contains("number");
    const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const keyed = this.rows.map((row) => {
      const cell = row.cells[heading.cellIndex];
      return { row, key: numeric ? Number(cell.dataset.value) : cell.textContent };
    });
    this.rows = keyed.sort((a, b) => compareKeys(a.key, b.key, direction)).map(({ row }) => row);
    for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    this.show();
  }

  addFilter() {
    const input = document.createElement("input");
    input.type = "search";
    input.name = `${this.element.id}-filter`;
    input.placeholder = input.ariaLabel = "Filter the rows";
    input.addEventListener("input", () => {
      this.words = input.value.toLowerCase().match(/\S+/g) ?? [];
      this.show();
    });
    this.element.parentElement.before(input);
  }

  addShowAll() {
    const button = document.createElement("button");
    button.className = "more";
    button.textContent = `Show all ${this.rows.length} rows, not just the top ${ROWS_AT_FIRST}`;
    button.addEventListener("click", () => {
      this.element.classList.add("whole");
      button.remove();
    });
    this.element.parentElement.after(button);
  }
}

for (const element of document.querySelectorAll("table")) new Table(element);
