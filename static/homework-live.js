// Keep the class's results and the exercise's state up to date, without moving the focus or the scroll.

const live = document.getElementById("live");
const shown = new Map(); // each part's HTML as it last came, by id

function update(fresh) {
  if (fresh.innerHTML === shown.get(fresh.id)) return;
  shown.set(fresh.id, fresh.innerHTML);
  const part = document.getElementById(fresh.id);
  const focused = part.contains(document.activeElement) && document.activeElement.id;
  const left = document.getElementById("register")?.scrollLeft;
  for (const fallback of fresh.querySelectorAll("noscript")) fallback.remove();
  part.replaceChildren(...fresh.childNodes);
  document.getElementById("register")?.scrollTo({ left });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

for (const part of document.querySelectorAll("[data-live]")) shown.set(part.id, part.innerHTML);

while (live) {
  await new Promise((wake) => setTimeout(wake, 2000));
  if (document.hidden) continue;
  const reply = await fetch(live.dataset.source).catch(() => null);
  if (reply?.status === 404) {
    // The class list for printing holds names too, so the whole page goes.
    live.closest("main").replaceChildren(document.getElementById("deleted").content);
    break;
  }
  const text = (await reply?.text().catch(() => "")) ?? "";
  const parts = new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-live]");
  document.getElementById("stopped").hidden = parts.length > 0;
  parts.forEach(update);
}
