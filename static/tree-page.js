// Update a tree's page in place. Its address says all that it shows, so each step fetches the page at
// another address and swaps the parts that can differ.

import { TreeView } from "./tree-view.js";

const stage = document.querySelector("[data-stage]");
const form = document.querySelector("[data-classify]");
let latest = null;

/** The present address with some parts changed; null drops a part. */
function changed(parts) {
  const address = new URL(location);
  address.hash = "";
  for (const [name, value] of Object.entries(parts)) {
    if (value === null || value === "") address.searchParams.delete(name);
    else address.searchParams.set(name, value);
  }
  return address;
}

function moved(node, from, to) {
  const listed = (name) => new URL(location).searchParams.get(name)?.split(".") ?? [];
  const without = (name) => listed(name).filter((other) => other !== String(node));
  return { [from]: without(from).join("."), [to]: [...without(to), node].join(".") };
}

const choosing = (node) => changed({ node, at: null });
const scene = () => JSON.parse(document.getElementById("scene").textContent);

/** Folding away the chosen node makes the folded one chosen. */
function fold(node) {
  const { nodes, chosen } = scene();
  const parents = new Map(nodes.map((entry) => [entry.node, entry.parent]));
  let above = chosen;
  while (above !== node && parents.has(above)) above = parents.get(above);
  go(changed({ ...moved(node, "open", "fold"), ...(above === node && { node, at: null }) }), "replaceState");
}

const view = stage && new TreeView(stage, {
  href: (node) => choosing(node).href,
  onSelect: (node) => go(choosing(node)),
  onFold: fold,
  onUnfold: (node) => go(changed(moved(node, "fold", "open")), "replaceState"),
  onStartAt: (node) => go(changed({ start: node || null, node, at: null })),
});

async function go(address, record = "pushState") {
  if (record) history[address.href === location.href ? "replaceState" : record](null, "", address);
  const request = (latest = fetch(address).then((reply) => reply.text()));
  document.body.setAttribute("aria-busy", "true");
  const text = await request.catch(() => "");
  if (request !== latest) return;
  document.body.removeAttribute("aria-busy");
  const page = new DOMParser().parseFromString(text, "text/html");
  const parts = [...document.querySelectorAll("[data-swap]")];
  if (!parts.every(({ id }) => page.getElementById(id))) return location.reload(); // the page says what is wrong
  for (const part of parts) {
    const hadFocus = part.contains(document.activeElement);
    part.replaceChildren(...page.getElementById(part.id).childNodes);
    if (hadFocus) Object.assign(part, { tabIndex: -1 }).focus({ preventScroll: true });
  }
  view?.show(scene());
}

const followPath = () => view?.follow(Number(document.querySelector("[data-ends]")?.dataset.ends));

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(new URL(link.href));
});

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const address = changed({ start: null });
  for (const [name, value] of new FormData(form)) address.searchParams.set(name, value);
  await go(address);
  followPath();
  document.getElementById("answer").scrollIntoView({ block: "nearest", behavior: "smooth" });
});

addEventListener("popstate", () => {
  const address = new URL(location);
  if ([...address.searchParams.keys()].some((name) => name.startsWith("row."))) {
    for (const field of form.querySelectorAll("[name^='row.']")) field.value = address.searchParams.get(field.name) ?? "";
  }
  go(address, null);
});

if (view) {
  view.show(scene());
  if (!new URL(location).searchParams.has("node")) followPath();
  const zoom = document.querySelector("[data-zoom]");
  zoom.hidden = false;
  zoom.addEventListener("click", ({ target }) => {
    if (target.dataset.factor) view.zoomBy(Number(target.dataset.factor));
    else if (target.matches("button")) view.fit();
  });
}
