// Keep the class's results up to date, without moving the focus or the scroll, until the exercise is deleted.

const live = document.getElementById("live");
let shown = null;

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
  const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("live");
  if (!fresh || fresh.innerHTML === shown) continue;
  shown = fresh.innerHTML;
  const focused = live.contains(document.activeElement) && document.activeElement.id;
  const left = document.getElementById("register")?.scrollLeft;
  for (const fallback of fresh.querySelectorAll("noscript")) fallback.remove();
  live.replaceChildren(...fresh.childNodes);
  document.getElementById("register")?.scrollTo({ left });
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}
