// The passages of the page: the model's, and those that readers added. And their labels.

const figureNumber = (name) => data.figures.findIndex((figure) => figure.name === name);
const rowNumber = (hit) => hit.work * data.figures.length + figureNumber(hit.row.figure);
const ADDED = `${STORAGE}:added:`;
const MARKED = /\[\[(?!\[)(.+?)\]\]/gs;
const addedKey = (work, { figure, line, marked }) =>
  [data.works[work].key, figure, line, fold(marked).replace(/[^\p{L}\p{N}[]/gu, "")].join(":");

const hits = data.hits;
hits.forEach((hit, index) => (hit.id = `hit-${index + 1}`));
const added = new Map();
let readers = allReaders();
let reader = firstReader(readers, hits);

// Where a passage stands in a work's full text. If it occurs twice, the one nearer to its line.
function findPassage({ text, lines }, passage, line) {
  let best = -1;
  const away = (at) => Math.abs(lines[lineAt(lines, at)][LINE.line] - line);
  for (let at = text?.indexOf(passage) ?? -1; at >= 0; at = text.indexOf(passage, at + 1)) {
    if (best < 0 || away(at) < away(best)) best = at;
  }
  return best;
}

// A passage that the model does not list, from a row of a labels file. Asking twice gives the same one.
function addedHit(work, row) {
  const key = addedKey(work, row);
  if (added.has(key)) return added.get(key);
  const parts = row.marked.split(MARKED);
  const start = findPassage(data.works[work], parts.join(""), row.line);
  const unused = row.words.split(" | ");
  const [pieces, spans] = [[], []];
  let at = start;
  for (const [index, part] of parts.entries()) {
    const word = index % 2 ? Math.max(unused.indexOf(part), 0) : null;
    if (word !== null) unused[word] = null;
    if (word !== null && start >= 0) spans.push([at, at + part.length]);
    pieces.push([part, word]);
    at += part.length;
  }
  const { name, lines } = data.works[work];
  const citation = row.citation ?? `${name}, ${lines[lineAt(lines, Math.max(start, 0))][LINE.place]}`;
  const hit = { id: `added-${added.size + 1}`, isAdded: true, keys: [key], work, pieces, spans, given: [], reasons: [] };
  Object.assign(hit, { row: { quotation: row.text, ...row, citation }, words: row.words, topics: "", label: "", note: "", time: 0 });
  added.set(key, hit);
  hits.push(hit);
  return hit;
}

function loadAddedHits() {
  const works = new Map(data.works.map(({ key }, work) => [key, work]));
  for (const key of keysUnder([ADDED])) {
    const [work, row] = [works.get(key.slice(ADDED.length).split(":")[0]), stored(key)];
    if (work !== undefined && figureNumber(row?.figure) >= 0) addedHit(work, { ...row, source: data.works[work].source });
  }
}

// A label that came with the page gets a card if its passage is in the full text, or was added in this browser.
function placeUnlisted() {
  loadAddedHits();
  data.unlisted = data.unlisted.filter((row) => {
    const isHere = (work) => added.has(addedKey(work, row)) || data.works[work].text?.includes(row.marked.replace(MARKED, "$1"));
    const work = row.in.find(isHere);
    if (work === undefined || figureNumber(row.figure) < 0) return true;
    addedHit(work, row).given.push(row);
    givenLabels.push(row);
    return false;
  });
  for (const hit of added.values()) {
    const verdicts = new Set(hit.given.map(({ label }) => label).filter(Boolean));
    data.confirmedElsewhere[rowNumber(hit)] -= verdicts.size === 1 && verdicts.has("true");
  }
}

// Other readers are heard only where their files came with the page.
function weigh(hit) {
  const others = readers.filter((who) => who.id !== reader.id && hit.given.some((label) => owns(who, label)));
  hit.views = others.map((who) => ({ ...labelOf(hit, who), who }));
  hit.verdicts = new Set([hit, ...hit.views].map(({ label }) => label).filter(Boolean));
  if (hit.card) showLabel(hit);
}

function loadLabels() {
  loadAddedHits();
  for (const hit of hits) {
    const { label = "", note = "", time = 0 } = labelOf(hit, reader);
    weigh(Object.assign(hit, { label, note, time }));
  }
}

function change(hit, fields) {
  Object.assign(hit, fields, { time: Math.max(Date.now(), hit.time + 1) });
  if (hit.isAdded) store(ADDED + hit.keys[0], hit.row);
  store(keysOf(hit, reader)[0], { label: hit.label, note: hit.note, time: hit.time });
  weigh(hit);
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
