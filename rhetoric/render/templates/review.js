"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const VERDICT_KEYS = { t: "true", b: "borderline", f: "false", d: "duplicate", u: "" };
const STORAGE = "rhetoric:1";
const READER_KEY = `${STORAGE}:${data.name}:reader`;

// Searching ignores case, accents and the style of quotes.
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase();

const hits = [...document.querySelectorAll("article")].map((card, index) => ({
  card,
  row: data.rows[index],
  work: Number(card.dataset.work),
  dot: byId(`dot-${index + 1}`),
  haystack: fold(`${data.rows[index].text} ${card.querySelector("cite").textContent} ${data.rows[index].source}`),
  label: "",
  note: "",
}));
const hitOfCard = new Map(hits.map((hit) => [hit.card, hit]));
let ordered = hits;
let current = null;
let undoable = [];
let unsaved = false;

// What the browser would not store lasts here until the page closes.
const unstored = new Map();

function stored(key) {
  if (unstored.has(key)) return unstored.get(key);
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    unsaved = true;
    byId("no-storage").hidden = false;
  }
}

// One entry a hit, so that two tabs never overwrite each other's work.
const keysOf = (hit) =>
  hit.card.dataset.keys.split(" ").map((key) => `${STORAGE}:${hit.row.figure}:${byId("reader").value}:${key}`);
const isFirstReader = () => byId("reader").value === "1";

function loadLabels() {
  for (const hit of hits) {
    // Of a label in the browser and one that came with the page, the later stands.
    const kept = keysOf(hit).map(stored).find(Boolean);
    const given = isFirstReader() && hit.row.label ? hit.row : null;
    const { label = "", note = "" } = (given && !(kept?.time > data.labelledAt) ? given : kept) ?? {};
    if (label !== hit.label || note !== hit.note) show(Object.assign(hit, { label, note }));
  }
  filter();
}

function change(hit, fields) {
  Object.assign(hit, fields);
  store(keysOf(hit)[0], { label: hit.label, note: hit.note, time: Math.max(Date.now(), data.labelledAt + 1) });
  show(hit);
}

function setLabel(hit, label) {
  undoable.push([hit, hit.label]);
  change(hit, { label });
  filter();
}

function undo() {
  if (!undoable.length) return;
  const [hit, label] = undoable.pop();
  change(hit, { label });
  filter();
  select(hit);
}

function show(hit) {
  hit.card.dataset.label = hit.dot.dataset.label = hit.label;
  for (const button of hit.card.querySelectorAll(".verdicts button")) {
    button.setAttribute("aria-pressed", button.value === hit.label);
  }
  const note = hit.card.querySelector(".note");
  if (note.value !== hit.note) note.value = hit.note;
  const printed = [hit.label && `Labelled ${hit.label}.`, hit.note];
  hit.card.querySelector(".printed").textContent = printed.join(" ").trim();
}

function filter() {
  // Words in quotation marks are searched as a phrase.
  const terms = [...fold(byId("search").value).matchAll(/"([^"]+)"?|[^\s"]+/g)].map((term) => term[1] ?? term[0]);
  const menus = ["label", "figure", "work", "relation", "score"];
  const [label, figure, work, relation, strength] = menus.map((id) => byId(`by-${id}`).value);
  const confirmed = data.confirmedElsewhere.map((count) => (isFirstReader() ? count : 0));
  let shown = 0;
  let labelled = 0;
  for (const hit of hits) {
    const { dataset } = hit.card;
    const matches =
      (label === "any" || hit.label === label) &&
      (!figure || hit.row.figure === figure) &&
      (!work || dataset.work === work) &&
      (!relation || dataset.relation === relation) &&
      (!strength || dataset.strength === strength) &&
      terms.every((term) => hit.haystack.includes(term) || fold(hit.note).includes(term));
    if (hit.card.hidden === matches) hit.card.hidden = hit.dot.hidden = !matches;
    shown += matches;
    labelled += hit.label !== "";
    confirmed[dataset.row] += hit.label === "true";
  }
  document.querySelectorAll(".confirmed").forEach((cell, index) => (cell.textContent = confirmed[index]));
  const showing = shown < hits.length ? `, ${shown} shown` : "";
  byId("progress").textContent = `${labelled} of ${hits.length} labelled${showing}`;
  byId("nothing").hidden = shown > 0 || !hits.length;
}

function sort() {
  const inText = (one, other) => one.work - other.work || one.card.dataset.start - other.card.dataset.start;
  ordered = byId("order").value === "text" ? [...hits].sort(inText) : hits;
  for (const hit of ordered) byId("hits").append(hit.card);
}

function select(hit, { scroll = true } = {}) {
  if (!hit) return;
  for (const element of [current?.card, current?.dot]) element?.classList.remove("current");
  for (const element of [hit.card, hit.dot]) element.classList.add("current");
  current = hit;
  if (scroll) {
    hit.card.focus({ preventScroll: true });
    hit.card.scrollIntoView({ block: "nearest" });
  }
}

function neighbour(step) {
  for (let at = ordered.indexOf(current) + step; ordered[at]; at += step) {
    if (!ordered[at].card.hidden) return ordered[at];
  }
  return null;
}

const firstShown = () => ordered.find((hit) => !hit.card.hidden);

function csvCell(value) {
  // The apostrophe keeps a spreadsheet from running a passage as a formula.
  const text = typeof value === "string" && /^ *[=+\-@\t\r]/.test(value) ? `'${value}` : String(value ?? "");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save() {
  const rows = hits.filter((hit) => hit.label || hit.note).map(({ row, label, note }) => ({ ...row, label, note }));
  const lines = [...rows, ...(isFirstReader() ? data.unlisted : [])].map((row) => data.columns.map((name) => row[name]));
  const csv = [data.columns, ...lines].map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  link.download = `${data.name}-labels${isFirstReader() ? "" : `-reader-${byId("reader").value}`}.csv`;
  link.click();
  unsaved = false;
}

async function copyCitation(hit, button) {
  const cite = hit.card.querySelector("cite");
  try {
    await navigator.clipboard.writeText(`“${hit.row.text}” (${cite.textContent})`);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy citation"), 1500);
  } catch {
    getSelection().selectAllChildren(cite);
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select")) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) {
      event.preventDefault();
      event.target.blur();
      select(current?.card.hidden ? firstShown() : current);
    }
    return;
  }
  const key = event.key.toLowerCase();
  if (key === "j") select(neighbour(1));
  else if (key === "k") select(neighbour(-1));
  else if (key === "z") undo();
  else if (key === "s") save();
  else if (key === "/") byId("search").focus();
  else if (!current || current.card.hidden) return;
  else if (key === "n") current.card.querySelector(".note").focus();
  else if (Object.hasOwn(VERDICT_KEYS, key)) {
    if (event.repeat) return; // A key held down must not label the whole list.
    setLabel(current, VERDICT_KEYS[key]);
    if (key !== "u") select(neighbour(1) ?? (current.card.hidden ? neighbour(-1) : null));
  } else return;
  event.preventDefault();
}

function onClick(event) {
  const hit = hitOfCard.get(event.target.closest("article"));
  const button = event.target.closest("button");
  if (event.target.matches(".strip a")) select(hitOfCard.get(document.querySelector(event.target.hash)));
  if (!hit) return;
  select(hit, { scroll: false });
  if (button?.matches(".copy")) copyCitation(hit, button);
  else if (button) setLabel(hit, button.value === hit.label ? "" : button.value);
}

function onToolInput(event) {
  if (event.target.id === "order") sort();
  if (event.target.id === "reader") {
    store(READER_KEY, event.target.value);
    undoable = [];
    loadLabels();
  }
  filter();
  if (event.target.id === "order" || !current || current.card.hidden) select(firstShown(), { scroll: false });
}

document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
byId("tools").addEventListener("input", onToolInput);
byId("tools").addEventListener("submit", (event) => event.preventDefault());
// A menu that kept the focus would take the next "t" or "f" as a choice.
byId("tools").addEventListener("change", (event) => event.target.matches("select") && event.target.blur());
byId("hits").addEventListener("input", ({ target }) => {
  change(hitOfCard.get(target.closest("article")), { note: target.value });
});
byId("hits").addEventListener("focusin", ({ target }) => {
  select(hitOfCard.get(target.closest("article")), { scroll: false });
});
byId("save").addEventListener("click", save);
window.addEventListener("storage", loadLabels);
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

byId("tools").hidden = !hits.length;
byId("reader").value = stored(READER_KEY) ?? "1";
loadLabels();
const linked = hits.find((hit) => `#${hit.card.id}` === location.hash);
select(linked ?? hits.find((hit) => !hit.label) ?? hits[0], { scroll: !linked && hits.some((hit) => hit.label) });
