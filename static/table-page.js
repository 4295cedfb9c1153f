// Say what the tree will predict and what its textbook sets, and page the rows without losing what was chosen in the form.

const form = document.getElementById("recipe");
const line = form.querySelector("[data-predicts]");

function describe() {
  const field = form.elements[`name${form.elements.target.value}`];
  const [before, after] = line.dataset.predicts.split("{name}");
  const counted = [...form.querySelectorAll("[name^=counts]:checked")].map((box) => box.parentNode.textContent);
  const name = Object.assign(document.createElement("b"), { textContent: counted.join(",") || field.value || field.placeholder });
  line.replaceChildren(before, name, after);
  for (const hint of form.querySelectorAll("[data-book]")) hint.hidden = hint.dataset.book !== form.elements.textbook.value;
}
form.addEventListener("input", describe);
addEventListener("pageshow", describe);
describe();

document.addEventListener("click", async (event) => {
  const link = event.target.closest("#rows a[data-in-place]");
  if (!link) return;
  event.preventDefault();
  const text = await fetch(link.href).then((reply) => reply.text()).catch(() => "");
  const rows = new DOMParser().parseFromString(text, "text/html").getElementById("rows");
  if (rows) document.getElementById("rows").replaceChildren(...rows.childNodes);
  else location.assign(link.href);
});
