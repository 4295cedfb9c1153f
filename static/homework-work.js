// Save a node's answer as it is typed.

const form = document.querySelector("[data-autosave]");
const status = form?.querySelector("[data-saved]");
let timer = null;

async function save() {
  if (timer === null) return;
  clearTimeout(timer);
  timer = null;
  const body = new URLSearchParams(new FormData(form));
  body.set("act", "autosave");
  const reply = await fetch(location.pathname, { method: "POST", body, keepalive: true }).catch(() => null);
  const refused = reply?.status === 400 && reply.headers.get("Content-Type")?.startsWith("text/plain");
  const failure = refused ? await reply.text() : status.dataset.unsaved;
  if (timer === null) status.textContent = reply?.ok ? status.dataset.saved : failure;
}

form?.addEventListener("input", ({ target }) => {
  // Giving a cut or a subset chooses its feature.
  const radio = target.closest(".choice")?.querySelector("[type=radio]");
  if (radio) radio.checked = true;
  status.textContent = "";
  clearTimeout(timer);
  timer = setTimeout(save, 600);
});
form?.addEventListener("submit", () => {
  clearTimeout(timer);
  timer = null;
});
addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save);
