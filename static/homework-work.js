// Save a node's answer as it is typed. A draft is its `node`, its `fields` as a query string, and what the
// form has `seen`, by which the server merges it with what was saved elsewhere (web/homework/drafts.py).

import { Outbox, randomId } from "./homework-outbox.js";

const PAUSE_MS = 600;
const RETRY_MS = 4000;
const PATIENCE_MS = 15000;
const MOST_UNCONFIRMED = 8; // if the server has only an older one, the student is asked which to keep

const form = document.querySelector(".answer-form");
const editable = "autosave" in form.dataset;
const node = form.elements.node.value;
const inputs = [...form.querySelectorAll("fieldset input")];
const banner = document.getElementById("saving");
const words = banner.dataset;
const outbox = new Outbox(words.owner);

let seen = new FormData(form).getAll("seen");
let pending = false; // something was typed that the server has not confirmed
let sending = false;
let leaving = false;
let timer = null;

// Requests may overtake each other, so each says which page sent it, and in which turn.
const pageId = randomId();
let turns = 0;
const nextTurn = () => `${pageId}:${++turns}`;

const isBox = (input) => input.type !== "text";
const valueIn = (fields, input) =>
  isBox(input) ? fields.getAll(input.name).includes(input.value) : (fields.get(input.name) ?? "");

function draft() {
  const filled = inputs.filter((input) => (isBox(input) ? input.checked : input.value));
  return { node, seen, fields: String(new URLSearchParams(filled.map(({ name, value }) => [name, value]))) };
}

// Show other fields, but leave those that were typed in since the form held `before`. Gives the fields that the
// form is now based on.
function fill(fields, before) {
  const [fresh, old, now] = [fields, before, draft().fields].map((text) => new URLSearchParams(text));
  for (const name of new Set(inputs.map((input) => input.name))) {
    if (String(now.getAll(name)) === String(old.getAll(name))) continue;
    fresh.delete(name);
    old.getAll(name).forEach((value) => fresh.append(name, value));
  }
  for (const input of inputs) {
    const value = valueIn(fresh, input);
    if (value !== valueIn(old, input)) input[isBox(input) ? "checked" : "value"] = value;
  }
  return String(fresh);
}

function notice(message, ...more) {
  const paragraph = Object.assign(document.createElement("p"), { className: "notice" });
  paragraph.append(message, ...more);
  return paragraph;
}

function report({ saved = false, trouble = "", conflict = false }) {
  const box = document.getElementById("trouble");
  document.getElementById("saved").textContent = saved ? words.saved : "";
  document.getElementById("conflict").hidden = !conflict;
  if (trouble === box.textContent) return;
  box.replaceChildren(...(trouble ? [notice(trouble)] : []));
  if (trouble) form.querySelector("input:focus")?.scrollIntoView({ block: "nearest" }); // from under the notice
}

// The outcome is the server's (saved, conflict, later, refused or deleted), or else offline or reload.
async function post({ node, fields, seen }) {
  const body = new URLSearchParams(fields);
  const more = { node, act: "autosave", turn: nextTurn(), csrf_token: form.elements.csrf_token.value };
  for (const [name, value] of Object.entries(more)) body.set(name, value);
  for (const each of seen) body.append("seen", each);
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  const options = { method: "POST", body, keepalive: true, signal: patience.signal };
  const reply = await fetch(location.pathname, options).catch(() => null);
  const unanswered = { outcome: reply?.status === 400 ? "reload" : "offline" };
  return reply?.json().catch(() => unanswered) ?? unanswered;
}

// The tree so far, and whether the exercise is open.
async function refresh(progress) {
  if (progress === words.progress) return;
  const text = await fetch(`${location.pathname}?node=${node}`).then((reply) => reply.text()).catch(() => "");
  for (const part of new DOMParser().parseFromString(text, "text/html").querySelectorAll("[data-live]")) {
    document.getElementById(part.id).replaceWith(part);
    words.progress = progress;
  }
}

function saveIn(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(save, milliseconds);
}

// With nothing typed, this only brings the form up to date.
async function save() {
  if (leaving) return;
  if (sending) return saveIn(PAUSE_MS);
  clearTimeout(timer);
  const sent = draft();
  if (pending) {
    const [base, ...unconfirmed] = new Set([...seen, sent.fields]); // it may arrive even if no answer does
    seen = [base, ...unconfirmed.slice(-MOST_UNCONFIRMED)];
    outbox.keep(draft());
  }
  sending = true;
  const { outcome, message, fields, progress } = await post(sent);
  sending = false;
  if (leaving) return;
  if (outcome === "saved") {
    const typed = pending;
    pending = draft().fields !== sent.fields;
    seen = [fill(fields, sent.fields)];
    if (pending) outbox.keep(draft());
    else outbox.drop();
    const stillSaved = typed || document.getElementById("saved").textContent;
    report({ saved: stillSaved && !pending && !message, trouble: message });
    await refresh(progress);
  } else if (outcome === "deleted") {
    outbox.empty();
    report({ trouble: message });
  } else if (pending) {
    report({ trouble: message ? `${words.unsaved} ${message}` : words[outcome], conflict: outcome === "conflict" });
    if (outcome !== "conflict" && outcome !== "refused") saveIn(RETRY_MS);
  }
}

// Send what was left in other tabs, or at other nodes.
async function sendLeftovers() {
  const notices = [];
  for (const left of outbox.others()) {
    const { outcome, message } = await post(left);
    if (outcome === "saved") {
      outbox.dropOther(left);
      if (editable && left.node === node) saveIn(0);
    } else if (outcome === "conflict" && (editable || left.node !== node)) {
      const link = Object.assign(document.createElement("a"), { href: `?node=${left.node}` });
      link.append(words.open);
      link.addEventListener("click", () => outbox.keep(left, left.slot));
      notices.push(notice(`${words.other} `, link));
    } else if (outcome === "refused" || outcome === "deleted") {
      notices.push(notice(`${words.other} ${message}`));
      outbox.dropOther(left);
    } else if (message) {
      notices.push(notice(words.other));
    } else {
      notices.push(notice(words[outcome]));
      setTimeout(sendLeftovers, RETRY_MS);
      break;
    }
  }
  banner.replaceChildren(...notices);
}

// What was left at this node in this tab goes back into the form.
function takeUpLeftover() {
  const left = outbox.others().find((each) => each.node === node && each.tab === outbox.tab);
  if (!left) return;
  fill(left.fields, draft().fields);
  seen = left.seen;
  pending = true;
  outbox.keep(draft());
  outbox.dropOther(left);
}

function startSaving() {
  form.addEventListener("input", () => {
    pending = true;
    leaving = false; // the student stopped the page that a button asked for
    outbox.keep(draft());
    document.getElementById("saved").textContent = "";
    saveIn(PAUSE_MS);
  });
  form.addEventListener("formdata", ({ formData }) => {
    formData.set("turn", nextTurn());
    formData.delete("seen");
    for (const each of seen) formData.append("seen", each);
  });
  // The draft stays in the outbox, since the button may not reach the server either.
  form.addEventListener("submit", ({ submitter }) => {
    leaving = true;
    if (submitter?.name === "keep" && submitter.value === "saved") outbox.drop();
  });
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  addEventListener("online", save);
  addEventListener("focus", save);
  document.addEventListener("visibilitychange", () => (pending || !document.hidden) && save());
  takeUpLeftover();
  if (pending) save();
}

document.getElementById("leave").addEventListener("submit", (event) => {
  if (outbox.slots().length && !confirm(words.leave)) return event.preventDefault();
  leaving = true;
  outbox.empty();
});

// Without its node, the address would lead to the next open one after Back.
const address = new URL(location);
address.searchParams.set("node", node);
history.replaceState(null, "", address);

if (editable) startSaving();
sendLeftovers();
