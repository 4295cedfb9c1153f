// Add and remove rows in place, move between them by keys, and keep the edits for Back and Reload.

const form = document.getElementById("editor");
const body = form.querySelector("tbody");
const blank = form.querySelector("template").content.querySelector("tr");
const cellsOf = (row) => [...row.querySelectorAll("input")];

function newRow(cells = []) {
  const row = blank.cloneNode(true);
  cellsOf(row).forEach((cell, at) => (cell.value = cells[at] ?? ""));
  return row;
}

function renumber() {
  [...body.rows].forEach((row, at) => {
    row.cells[0].textContent = at + 1;
    row.querySelector("button").value = at;
  });
}

function remember() {
  const rows = [...body.rows].map((row) => cellsOf(row).map((cell) => cell.value));
  history.replaceState({ rows, pasted: form.elements.pasted.value }, "");
}

form.autocomplete = "off"; // without this script, it is the browser that restores the cells
if (history.state?.rows) {
  body.replaceChildren(...history.state.rows.map((cells) => newRow(cells)));
  form.elements.pasted.value = history.state.pasted;
  renumber();
}

let pause;
form.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(remember, 400); // Safari refuses a history that changes at every key
});
form.addEventListener("submit", remember);

form.addEventListener("click", (event) => {
  const button = event.target.closest("[name=add], [name=remove]");
  if (!button) return;
  event.preventDefault();
  const row = button.closest("tr");
  const next = row ? (row.nextElementSibling ?? row.previousElementSibling) : body.appendChild(newRow());
  row?.remove();
  (next?.querySelector(row ? "button" : "input") ?? form.elements.add).focus();
  renumber();
  remember();
});

// As in a spreadsheet, Enter and the arrows stay in the column.
body.addEventListener("keydown", (event) => {
  const step = { ArrowUp: -1, ArrowDown: 1, Enter: event.shiftKey ? -1 : 1 }[event.key];
  if (!step || event.isComposing || event.target.name !== "cell") return;
  event.preventDefault();
  const cell = event.target.parentNode;
  const input = body.rows[cell.parentNode.sectionRowIndex + step]?.cells[cell.cellIndex].firstElementChild;
  input?.focus();
  input?.select();
});

// A block of cells from a spreadsheet is spread out from the cell that it is pasted into.
body.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").replace(/\r?\n$/, "").split(/\r?\n/);
  const block = lines.map((line) => line.split("\t"));
  const cell = event.target.closest("td");
  const [top, left] = [cell.parentNode.sectionRowIndex, cell.cellIndex - 1];
  if (block.flat().length === 1) return;
  event.preventDefault();
  if (block.some((cells) => left + cells.length > cellsOf(blank).length)) {
    const box = form.elements.pasted; // too wide to fit here, and none of it may be lost
    box.value = [box.value, ...lines].filter(Boolean).join("\n");
    box.focus();
  } else {
    block.forEach((cells, down) => {
      const inputs = cellsOf(body.rows[top + down] ?? body.appendChild(newRow()));
      cells.forEach((text, across) => (inputs[left + across].value = text));
    });
  }
  renumber();
  remember();
});
