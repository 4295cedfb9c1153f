// Drafts that the server has not confirmed, kept in the browser until it has.
//
// They are filed under a digest of the attempt's id, so only that attempt's pages find them, and they hold
// neither its link nor a name. Each page has a slot of its own, so two tabs never write over each other.

export const randomId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const read = (slot) => JSON.parse(localStorage.getItem(slot));

export class Outbox {
  constructor(owner) {
    this.prefix = `gaintree-draft/${owner}/`;
    this.own = this.prefix + randomId();
    this.tab = sessionStorage.getItem("gaintree-tab") ?? randomId();
    sessionStorage.setItem("gaintree-tab", this.tab);
  }

  // It belongs to this tab from now on.
  keep(draft, slot = this.own) {
    localStorage.setItem(slot, JSON.stringify({ ...draft, tab: this.tab }));
  }

  drop() {
    localStorage.removeItem(this.own);
  }

  // What other pages have left, each with its `slot`.
  others() {
    return this.slots()
      .filter((slot) => slot !== this.own)
      .map((slot) => ({ ...read(slot), slot }));
  }

  // One of those, unless its page is still open and has been typed in since.
  dropOther({ slot, fields }) {
    if (read(slot)?.fields === fields) localStorage.removeItem(slot);
  }

  slots() {
    return Object.keys(localStorage).filter((slot) => slot.startsWith(this.prefix));
  }

  empty() {
    for (const slot of this.slots()) localStorage.removeItem(slot);
  }
}
