// Conveniences that every page can do without: dropping a file, copying a link, printing.

for (const input of document.querySelectorAll("[data-send]")) {
  const zone = input.closest("[data-drop]");
  const button = zone.querySelector("button");
  const send = () => {
    const [file] = input.files;
    input.setCustomValidity(file?.size > Number(input.dataset.limit) ? input.dataset.tooLarge : "");
    if (file) button.click();
  };
  const isFile = (event) => event.dataTransfer.types.includes("Files");
  input.addEventListener("change", send);
  addEventListener("pageshow", () => (input.value = "")); // so that the same file can be chosen after Back
  addEventListener("dragover", (event) => {
    if (!isFile(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  addEventListener("dragleave", () => zone.classList.remove("over"));
  addEventListener("drop", (event) => {
    if (!isFile(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
    input.files = event.dataTransfer.files;
    send();
  });
  button.hidden = true; // last, so that it stays if anything above has failed
}

for (const button of document.querySelectorAll("[data-copy]")) {
  const field = document.getElementById(button.dataset.copy);
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", () => {
    field.select();
    // navigator.clipboard is missing over plain HTTP, which is how a classroom reaches the server.
    if (!document.execCommand("copy")) return;
    button.textContent = button.dataset.done;
    setTimeout(() => (button.textContent = label), 2000);
  });
}

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

for (const hint of document.querySelectorAll("[data-tabs]")) {
  const box = document.getElementById(hint.dataset.tabs);
  let leaving = false;
  hint.hidden = false;
  box.addEventListener("keydown", (event) => {
    if (event.key === "Tab" && !event.shiftKey && !leaving) {
      event.preventDefault();
      document.execCommand("insertText", false, "\t"); // unlike setRangeText, this can be undone
    }
    leaving = event.key === "Escape";
  });
}

// Filling in the field of a way chooses that way.
document.querySelector("[data-ways]")?.addEventListener("input", ({ target }) => {
  target.closest("div").querySelector("[type=radio]").checked = true;
  if (target.name === "table") target.form.elements.file.value = ""; // or the file would be tested in its place
});

// An open menu closes on a click elsewhere, and on Escape.
const menus = () => document.querySelectorAll("details.menu[open]");
addEventListener("click", ({ target }) => menus().forEach((menu) => (menu.open = menu.contains(target))));
addEventListener("keydown", ({ key }) => key === "Escape" && menus().forEach((menu) => (menu.open = false)));
