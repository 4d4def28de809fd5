// Whose labels these are, and where the browser keeps them. The other scripts follow this one, in one scope.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const STORAGE = "rhetoric:1";
const LAST_READER = `${STORAGE}:${data.name}:reader`;
const givenLabels = data.hits.flatMap((hit) => hit.given);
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

function store(key, value, { precious = true } = {}) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
    unsaved ||= precious;
    byId("no-storage").hidden = false;
  }
}

// A browser has three readers of its own. Until they are renamed, a tag tells them from other browsers' readers.
function ownReader(id) {
  const key = `${STORAGE}:names:${id}`;
  const names = stored(key) ?? [`Reader ${id} (${Math.random().toString(36).slice(2, 6)})`];
  if (!stored(key)) store(key, names, { precious: false });
  return { id, names }; // Former names stay, since saved files hold them. The last is today's.
}

// Each other name in the labels that came with the page is one more reader.
function allReaders() {
  const own = ["1", "2", "3"].map(ownReader);
  const named = new Set([...givenLabels, ...data.unlisted].map((label) => label.reader));
  const others = [...named].filter((name) => !own.some(({ names }) => names.includes(name)));
  return [...own, ...others.map((name) => ({ id: `name:${name}`, names: [name] }))];
}

const nameOf = ({ names }) => names.at(-1);
const owns = ({ names }, label) => names.includes(label.reader);

// One entry a hit, so that two tabs never overwrite each other's work.
const prefixOf = (figure, { id }) => `${STORAGE}:${figure}:${id}:`;
const keysOf = (hit, who) => hit.keys.map((key) => prefixOf(hit.row.figure, who) + key);

// Of a reader's label in the browser and one in a file, the later stands. At a tie the file was edited by hand.
function labelOf(hit, who) {
  const kept = keysOf(hit, who).map(stored).find(Boolean);
  const given = hit.given.find((label) => owns(who, label));
  const time = Date.parse(given?.labelled_at) || 0;
  return given && !(kept?.time > time) ? { ...given, time } : (kept ?? {});
}

function keysUnder(prefixes) {
  let keys = [];
  try {
    keys = Object.keys(localStorage);
  } catch {} // A browser may forbid storage altogether.
  return [...keys, ...unstored.keys()].filter((key) => prefixes.some((prefix) => key.startsWith(prefix)));
}

// How many labels of these figures the browser keeps for this reader that are not on this page.
function countElsewhere(hits, who) {
  const here = new Set(hits.flatMap((hit) => keysOf(hit, who)));
  const keys = keysUnder(data.figures.map(({ name }) => prefixOf(name, who)));
  return keys.filter((key) => !here.has(key) && (stored(key)?.label || stored(key)?.note)).length;
}

// A tab keeps its reader, whatever other tabs choose. A file that names nobody is opened as its own reader,
// unless this browser has labels of its own for the page.
function firstReader(readers, hits) {
  const find = (id) => readers.find((one) => one.id === id);
  const usual = find(stored(LAST_READER)) ?? readers[0];
  const isNameless = givenLabels.every((label) => !label.labelled_at);
  const isNew = hits.every((hit) => !labelOf(hit, usual).label);
  return find(history.state?.reader) ?? (readers.length === 4 && isNameless && isNew ? readers[3] : usual);
}
