const VERDICT_KEYS = { t: "true", b: "borderline", f: "false", d: "duplicate", u: "" };
// What each menu compares with its choice.
const MENUS = {
  "by-figure": (hit) => hit.row.figure,
  "by-work": (hit) => hit.card.dataset.work,
  "by-relation": (hit) => hit.card.dataset.relation,
  "by-speaker": (hit) => hit.row.speaker ?? "",
  "by-division": (hit) => hit.card.dataset.division,
  "by-score": (hit) => hit.card.dataset.strength,
};
const FILTERS = ["search", "by-words", "by-topic", "by-label", ...Object.keys(MENUS), "order"];

// Searching ignores case, accents and the style of quotes.
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase();

const wordsIn = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

function wordsOf(row, isTopic) {
  const roles = row.roles.split(" | ");
  return wordsIn(row.words.split(" | ").filter((_, at) => (roles[at] === "topic") === isTopic).join(" "));
}

const hits = [...document.querySelectorAll("article")].map((card, index) => ({
  card,
  row: data.rows[index],
  given: data.given[index],
  work: Number(card.dataset.work),
  dot: byId(`dot-${index + 1}`) ?? document.createElement("a"), // Only hits are drawn.
  haystack: fold(`${data.rows[index].text} ${card.querySelector("cite").textContent} ${data.rows[index].source}`),
  words: wordsOf(data.rows[index], false),
  topics: wordsOf(data.rows[index], true),
  label: "",
  note: "",
}));
const hitOfCard = new Map(hits.map((hit) => [hit.card, hit]));
let ordered = hits;
let current = null;
let undoable = [];
let readers = allReaders();
let reader = firstReader(readers, hits);
let justLabelled = null;
let isTypingInMenu = false;

function loadLabels() {
  for (const hit of hits) {
    const { label = "", note = "", time = 0 } = labelOf(hit, reader);
    show(Object.assign(hit, { label, note, time }));
  }
  filter();
}

function change(hit, fields) {
  Object.assign(hit, fields, { time: Math.max(Date.now(), hit.time + 1) });
  store(keysOf(hit, reader)[0], { label: hit.label, note: hit.note, time: hit.time });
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
  // Other readers are shown only where their files came with the page.
  const others = readers.filter((who) => who.id !== reader.id && hit.given.some((label) => owns(who, label)));
  const views = others.map((who) => ({ ...labelOf(hit, who), who }));
  hit.verdicts = new Set([hit, ...views].map(({ label }) => label).filter(Boolean));
  hit.card.dataset.disputed = hit.verdicts.size > 1;
  const said = views.map(({ who, label, note }) => `${nameOf(who)}: ${[label, note].filter(Boolean).join(", ")}`);
  hit.card.querySelector(".others").textContent = (hit.verdicts.size > 1 ? "Disputed. " : "") + said.join("; ");
  const printed = [hit.label && `Labelled ${hit.label}.`, hit.note];
  hit.card.querySelector(".printed").textContent = printed.join(" ").trim();
}

function filter() {
  // Words in quotation marks are searched as a phrase.
  const terms = [...fold(byId("search").value).matchAll(/"([^"]+)"?|[^\s"]+/g)].map((term) => term[1] ?? term[0]);
  const label = byId("by-label").value;
  const [words, topics] = ["by-words", "by-topic"].map((id) => wordsIn(byId(id).value));
  const hasAny = (own, wanted) => !wanted.length || wanted.some((word) => own.includes(word));
  const choices = Object.entries(MENUS).map(([id, of]) => [of, byId(id).value]).filter(([, choice]) => choice);
  const confirmed = [...data.confirmedElsewhere];
  let shown = 0;
  let labelled = 0;
  for (const hit of hits) {
    const { dataset } = hit.card;
    const matches =
      (label === "any" || hit.label === label || (label === "disputed" && hit.verdicts.size > 1)) &&
      choices.every(([of, choice]) => of(hit) === choice) &&
      hasAny(hit.words, words) &&
      hasAny(hit.topics, topics) &&
      terms.every((term) => hit.haystack.includes(term) || fold(hit.note).includes(term));
    if (hit.card.hidden === matches) hit.card.hidden = hit.dot.hidden = !matches;
    shown += matches;
    labelled += hit.label !== "";
    confirmed[dataset.row] += hit.verdicts.size === 1 && hit.verdicts.has("true");
  }
  document.querySelectorAll(".confirmed").forEach((cell, index) => (cell.textContent = confirmed[index]));
  const showing = shown < hits.length ? `, ${shown} shown` : "";
  byId("progress").textContent = `${labelled} of ${hits.length} labelled${showing}`;
  const chosen = FILTERS.map(byId).filter((tool) => tool.selectedIndex > 0 || (tool.type === "search" && tool.value));
  const names = chosen.map((tool) => tool.selectedOptions?.[0].text ?? `“${tool.value}”`);
  byId("printout").textContent = `Reader: ${nameOf(reader)}. Showing ${names.join(", ") || "all"}: ${shown} of ${hits.length}.`;
  byId("nothing").hidden = shown > 0 || !hits.length;
}

// Each choice shows how many passages it has. The speakers and divisions are those that occur.
function fillMenus() {
  for (const [id, of] of Object.entries(MENUS)) {
    const counts = new Map();
    for (const value of hits.map(of).filter(Boolean)) counts.set(value, (counts.get(value) ?? 0) + 1);
    const menu = byId(id);
    if (menu.length === 1) {
      const names = [...counts.keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
      for (const name of names) menu.add(new Option(name, name));
      menu.hidden = !names.length;
    }
    for (const option of [...menu.options].slice(1)) option.text += ` (${counts.get(option.value) ?? 0})`;
  }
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
  justLabelled = null;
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

// Whether some of the passage can be seen, clear of the tools.
function isOnScreen(hit) {
  if (!hit || hit.card.hidden) return false;
  const { top, bottom } = hit.card.querySelector("blockquote").getBoundingClientRect();
  return bottom > Math.max(byId("tools").getBoundingClientRect().bottom, 0) && top < innerHeight;
}

function csvCell(value) {
  // The apostrophe keeps a spreadsheet from running a passage as a formula.
  const text = typeof value === "string" && /^ *[=+\-@\t\r]/.test(value) ? `'${value}` : String(value ?? "");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function save() {
  const rows = hits
    .filter((hit) => hit.label || hit.note)
    .map(({ row, label, note, time }) => ({ ...row, label, note, labelled_at: time ? new Date(time).toISOString() : "" }));
  const unlisted = data.unlisted.filter((label) => owns(reader, label));
  const lines = [...rows, ...unlisted].map((row) => data.columns.map((name) => (name === "reader" ? nameOf(reader) : row[name])));
  // A file that may lack some of this reader's labels must not take the name of one that has them all.
  const part = countElsewhere(hits, reader) ? ` only ${lines.length} in ${data.subject}` : "";
  const name = `${data.name} labels ${nameOf(reader)}${part}`.toLowerCase().match(/[\p{L}\p{N}]+/gu).join("-");
  const csv = [data.columns, ...lines].map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  link.download = `${name.slice(0, 150)}.csv`;
  link.click();
  unsaved = false;
}

async function copyCitation(hit, button) {
  const cite = hit.card.querySelector("cite");
  try {
    await navigator.clipboard.writeText(`${hit.row.quotation} (${cite.textContent})`);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy citation"), 1500);
  } catch {
    getSelection().selectAllChildren(cite);
  }
}

function writeNote(hit) {
  hit.card.hidden = false; // Its new label may have filtered it out.
  hit.card.querySelector(".note").focus();
}

function labelAndMoveOn(hit, label) {
  setLabel(hit, label);
  if (label) select(neighbour(1) ?? (hit.card.hidden ? neighbour(-1) : null));
  justLabelled = hit;
}

function chooseReader(id) {
  readers = allReaders();
  reader = readers.find((one) => one.id === id) ?? reader;
  byId("reader").replaceChildren(...readers.map((one) => new Option(nameOf(one), one.id, false, one.id === reader.id)));
  byId("rename").hidden = reader.id.startsWith("name:");
  remember();
  loadLabels();
}

function rename() {
  const name = prompt("Your name, as your labels will carry it:", nameOf(reader))?.trim();
  if (!name) return;
  const namesake = readers.find((one) => one.id !== reader.id && one.names.includes(name));
  if (!namesake) store(`${STORAGE}:names:${reader.id}`, [...reader.names, name], { precious: false });
  chooseReader((namesake ?? reader).id);
}

// The tab's history keeps its reader and filters through a reload.
function remember() {
  const filters = Object.fromEntries(FILTERS.map((id) => [id, byId(id).value]));
  history.replaceState({ reader: reader.id, filters }, "");
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select")) {
    isTypingInMenu = true;
    if (event.key === "Escape" || event.key === "Enter") {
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
  else if (key !== "n" && !Object.hasOwn(VERDICT_KEYS, key)) return;
  else if (key === "n" && justLabelled) writeNote(justLabelled);
  else if (!isOnScreen(current)) select(ordered.find(isOnScreen) ?? firstShown()); // Nobody labels blind.
  else if (key === "n") writeNote(current);
  else if (!event.repeat) labelAndMoveOn(current, VERDICT_KEYS[key]); // A held key must not label the whole list.
  event.preventDefault();
}

function onClick(event) {
  const hit = hitOfCard.get(event.target.closest("article"));
  const button = event.target.closest("button");
  if (event.target.matches(".strip a")) select(hitOfCard.get(document.querySelector(event.target.hash)));
  if (!hit || (button && event.detail > 1)) return; // A double click is one click.
  select(hit, { scroll: false });
  if (button?.matches(".copy")) copyCitation(hit, button);
  else if (button) setLabel(hit, button.value === hit.label ? "" : button.value);
}

function onToolInput(event) {
  if (event.target.id === "order") sort();
  if (event.target.id === "reader") {
    store(LAST_READER, event.target.value, { precious: false });
    undoable = [];
    chooseReader(event.target.value);
  }
  remember();
  filter();
  if (event.target.id === "order" || !current || current.card.hidden) select(firstShown(), { scroll: false });
}

document.addEventListener("keydown", onKey);
document.addEventListener("click", onClick);
byId("tools").addEventListener("input", onToolInput);
byId("tools").addEventListener("submit", (event) => event.preventDefault());
// A menu that kept the focus after a click would take the next "t" as a choice. One that lost it while a name
// is being typed would let the rest of the name label hits.
byId("tools").addEventListener("pointerdown", () => (isTypingInMenu = false));
byId("tools").addEventListener("change", ({ target }) => target.matches("select") && !isTypingInMenu && target.blur());
byId("rename").addEventListener("click", rename);
byId("hits").addEventListener("input", ({ target }) => {
  change(hitOfCard.get(target.closest("article")), { note: target.value });
});
byId("hits").addEventListener("focusin", ({ target }) => {
  select(hitOfCard.get(target.closest("article")), { scroll: false });
});
byId("save").addEventListener("click", save);
window.addEventListener("storage", () => chooseReader(reader.id));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

byId("tools").hidden = !hits.length;
fillMenus();
// A card that is scrolled into view must clear the tools, however many rows they take.
const clearTools = () => document.documentElement.style.setProperty("--tools", `${byId("tools").offsetHeight}px`);
new ResizeObserver(clearTools).observe(byId("tools"));
for (const [id, value] of Object.entries(history.state?.filters ?? {})) {
  byId(id).value = value;
  if (byId(id).selectedIndex < 0) byId(id).selectedIndex = 0; // The page has been made again, without that choice.
}
if (byId("order").selectedIndex) sort();
chooseReader(reader.id);
const linked = hits.find((hit) => `#${hit.card.id}` === location.hash);
select(linked ?? ordered.find((hit) => !hit.label && !hit.card.hidden) ?? firstShown(), { scroll: !linked && hits.some((hit) => hit.label) });
