// The page of a tree: choosing, folding and classifying each change its address, in place.

import { inPlace, scene } from "./in-place.js";
import { TreeView } from "./tree-view.js";

const stage = document.querySelector("[data-stage]");
const form = document.querySelector("[data-classify]");
const go = inPlace(() => (view ? view.show(scene()) : showRoot()));

/** A picture that is too large to shrink scrolls, and starts with its root in the middle. */
function showRoot() {
  const frame = document.getElementById("picture");
  frame?.scrollTo(frame.querySelector("img").dataset.rootX - frame.clientWidth / 2, 0);
}

/** The present address with some parts changed; null drops a part. */
function changed(parts) {
  const address = new URL(location);
  address.hash = "";
  address.searchParams.delete("job"); // how a file of rows ended is told once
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

const followPath = () => view?.follow(Number(document.querySelector("[data-ends]")?.dataset.ends));

function withRow(address) {
  for (const [name, value] of new FormData(form)) address.searchParams.set(name, value);
  return address;
}

/** Where the form for a file of rows leads: to the page as it now stands, with all that was typed. */
function asItStands(parts) {
  const typed = [...document.querySelectorAll("[name^='row.']")].some((field) => field.value);
  return `${typed ? withRow(changed(parts)) : changed(parts)}#classify`;
}

document.querySelector("[data-rows]")?.addEventListener("submit", ({ target }) => (target.action = asItStands({})));
document.querySelector("[data-reading]")?.addEventListener("click", ({ target }) => (target.href = asItStands({ options: 1 })));

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await go(withRow(changed({ start: null })));
  followPath();
  document.getElementById("answer").scrollIntoView({ block: "nearest", behavior: "smooth" });
});

addEventListener("popstate", () => {
  const { searchParams } = new URL(location);
  if (!form || ![...searchParams.keys()].some((name) => name.startsWith("row."))) return;
  for (const field of form.querySelectorAll("[name^='row.']")) field.value = searchParams.get(field.name) ?? "";
});

if (view) {
  view.show(scene());
  if (!new URL(location).searchParams.has("node")) followPath();
  view.zoomWith(document.querySelector("[data-zoom]"));
} else {
  showRoot();
}
