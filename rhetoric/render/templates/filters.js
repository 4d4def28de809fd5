// Which passages are shown, and in what order.

// What each menu compares with its choice.
const MENUS = {
  "by-figure": (hit) => hit.row.figure,
  "by-work": (hit) => String(hit.work),
  "by-relation": (hit) => hit.row.relation,
  "by-speaker": (hit) => hit.row.speaker,
  "by-division": (hit) => hit.division,
  "by-score": (hit) => !hit.isAdded && (hit.strong ? "strong" : "weak"),
};
document.querySelectorAll("select.group").forEach(({ id }, at) => (MENUS[id] = (hit) => hit.groups?.[at]));
const FILTERS = ["search", "by-words", "by-topic", "by-label", ...Object.keys(MENUS), "by-bar"];
const MOST_SUGGESTIONS = 300;

// Searching ignores case, accents and the style of quotes.
const fold = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').toLowerCase();

const wordsIn = (text) => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

// A word is found in today's spelling, and as the book spells it.
function termsOf(hit, field) {
  const roles = hit.row.roles.split(" | ");
  const spelt = hit.row.words.split(" | ").filter((_, at) => (roles[at] === "topic") === (field === "topics"));
  return wordsIn(`${hit[field]} ${spelt.join(" ")}`);
}

function matching() {
  // Words in quotation marks are searched as a phrase.
  const terms = [...fold(byId("search").value).matchAll(/"([^"]+)"?|[^\s"]+/g)].map((term) => term[1] ?? term[0]);
  const [label, bar] = [byId("by-label").value, byId("by-bar").value];
  const [words, topics] = ["by-words", "by-topic"].map((id) => wordsIn(byId(id).value));
  const choices = Object.entries(MENUS).map(([id, of]) => [of, byId(id).value]).filter(([, choice]) => choice);
  const haystack = (hit) => (hit.haystack ??= fold(`${hit.row.text} ${hit.row.citation} ${hit.row.source}`));
  const hasAny = (hit, field, wanted) =>
    !wanted.length || wanted.some((word) => (hit[`${field} found`] ??= termsOf(hit, field)).includes(word));
  return (hit) =>
    isPresent(hit) &&
    (label === "any" || hit.label === label || (label === "disputed" && hit.verdicts.size > 1)) &&
    (!bar || (hit.strong && `${rowNumber(hit)} ${hit.bin}` === bar)) &&
    choices.every(([of, choice]) => of(hit) === choice) &&
    hasAny(hit, "words", words) &&
    hasAny(hit, "topics", topics) &&
    terms.every((term) => haystack(hit).includes(term) || (hit.note && fold(hit.note).includes(term)));
}

// A passage that a reader added goes when its label does.
const isPresent = (hit) => !hit.isAdded || hit.verdicts.size > 0 || hit.note !== "";

function inTextOrder(one, other) {
  const start = (hit) => (hit.spans.length ? Math.min(...hit.spans.flat()) : (hit.start ?? 0));
  return one.work - other.work || (one.place ??= start(one)) - (other.place ??= start(other));
}

function describeFilters(shown) {
  const [present, confirmed] = [hits.filter(isPresent), [...data.confirmedElsewhere]];
  const labelled = present.filter((hit) => hit.label).length;
  for (const hit of present) if (hit.verdicts.size === 1 && hit.verdicts.has("true")) confirmed[rowNumber(hit)] += 1;
  document.querySelectorAll(".confirmed").forEach((cell, index) => {
    if (cell.textContent !== String(confirmed[index])) cell.textContent = confirmed[index];
  });
  const [all, some, done] = [present.length, shown.length, labelled].map((number) => number.toLocaleString("en"));
  byId("progress").textContent = `${done} of ${all} labelled${some === all ? "" : `, ${some} shown`}`;

  const bar = byId("by-bar");
  const [row, bin] = bar.value.split(" ").map(Number);
  const [from, to] = [bin, bin + 1].map((edge) => Math.round((100 * edge) / data.bins));
  const { length } = data.figures;
  bar.hidden = !bar.value;
  bar.textContent = bar.value && `${data.figures[row % length].name} at ${from}% to ${to}% of ${data.works[Math.floor(row / length)]?.name}`;
  const chosen = FILTERS.map(byId).filter((tool) => (tool.options ? tool.selectedIndex > 0 : tool.value));
  const names = chosen.map((tool) => tool.selectedOptions?.[0].text ?? (tool.textContent || `“${tool.value}”`));
  byId("printout").textContent = `Reader: ${nameOf(reader)}. Showing ${names.join(", ") || "all"}: ${some} of ${all}.`;
}

function countsOf(values) {
  const counts = new Map();
  for (const value of values) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

// Each choice shows how many passages it has in the chosen work. Of the speakers and divisions, only its own are offered.
let countedWork = null;

function countChoices() {
  const work = byId("by-work").value;
  if (work === countedWork) return;
  countedWork = work;
  const own = work ? hits.filter((hit) => String(hit.work) === work) : hits;
  for (const [id, of] of Object.entries(MENUS)) {
    const counts = countsOf((id === "by-work" ? hits : own).map(of));
    for (const option of [...byId(id).options].slice(1)) {
      option.text = `${(option.plain ??= option.text)} (${counts.get(option.value) ?? 0})`;
      option.hidden = ["by-speaker", "by-division"].includes(id) && !counts.has(option.value);
    }
  }
}

// The relations, speakers and divisions are those that occur.
function fillMenus() {
  for (const [id, of] of Object.entries(MENUS)) {
    const menu = byId(id);
    if (menu.length > 1) continue;
    const names = [...countsOf(hits.map(of)).keys()].sort(new Intl.Collator("en", { numeric: true }).compare);
    for (const name of names) menu.add(new Option(name, name));
    menu.hidden = !names.length;
  }
  for (const field of ["words", "topics"]) {
    const counts = countsOf(hits.flatMap((hit) => [...new Set(hit[field].match(/[\p{L}\p{N}]+/gu))]));
    const commonest = [...counts].sort(([, one], [, other]) => other - one).slice(0, MOST_SUGGESTIONS);
    byId(field).append(...commonest.map(([word, count]) => new Option(`${word} (${count})`, word)));
  }
}

const readFilters = () => Object.fromEntries([...FILTERS, "order"].map((id) => [id, byId(id).value]));

function setFilters(values) {
  for (const id of [...FILTERS, "order"]) {
    const tool = byId(id);
    tool.value = values[id] ?? tool.options?.[0].value ?? "";
    if (tool.selectedIndex < 0) tool.selectedIndex = 0; // The page has been made again, without that choice.
  }
}
