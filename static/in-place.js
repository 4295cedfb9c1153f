// Update a page in place. Its address says all that it shows, so each step fetches the page at another
// address and swaps the parts that can differ.

const framed = window !== window.top; // a frame shares its history with the page around it

export const scene = () => JSON.parse(document.getElementById("scene").textContent);

/** Take over the marked links and Back. Gives the function that goes to an address. */
export function inPlace(afterwards) {
  let latest = null;

  async function go(address, record = "pushState") {
    if (record) history[framed || address.href === location.href ? "replaceState" : record](null, "", address);
    const request = (latest = fetch(address).then((reply) => reply.text()));
    document.body.setAttribute("aria-busy", "true");
    const text = await request.catch(() => "");
    if (request !== latest) return;
    document.body.removeAttribute("aria-busy");
    const page = new DOMParser().parseFromString(text, "text/html");
    const parts = [...document.querySelectorAll("[data-swap]")];
    if (!parts.every(({ id }) => page.getElementById(id))) return location.reload(); // it says what is wrong
    for (const part of parts) {
      const hadFocus = part.contains(document.activeElement);
      const { go: button } = document.activeElement.dataset;
      part.replaceChildren(...page.getElementById(part.id).childNodes);
      const same = part.querySelector(`[data-go="${button}"]`);
      if (hadFocus) (same ?? Object.assign(part, { tabIndex: -1 })).focus({ preventScroll: true });
    }
    for (const link of page.querySelectorAll("[data-language]")) {
      document.querySelector(`[data-language="${link.dataset.language}"]`).href = link.getAttribute("href");
    }
    afterwards();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-in-place]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(new URL(link.href));
  });
  addEventListener("popstate", () => go(new URL(location), null));
  return go;
}
