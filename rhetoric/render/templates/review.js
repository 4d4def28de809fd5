// The two views of the passages, moving through them, and what keys and clicks do.

const VERDICT_KEYS = { t: "true", b: "borderline", f: "false", d: "duplicate", u: "" };
const CARDS_ON_PAGE = 100;

let shown = [];
let page = 0;
let isReading = false;
let current = null;
let pinned = null; // Stays in view for its note, though its new label has filtered it out.
let undoable = [];
let justLabelled = null;
let isTypingInMenu = false;

function refresh() {
  const matches = matching();
  shown = hits.filter((hit) => (hit.isShown = hit === pinned || matches(hit)));
  if (isReading || byId("order").value === "text") shown.sort(inTextOrder);
  countChoices();
  describeFilters(shown);
  draw();
}

function draw() {
  [byId("list").hidden, byId("reading").hidden, byId("order").hidden] = [isReading, !isReading, isReading];
  byId("view").textContent = isReading ? "List the passages" : "Read the text";
  if (isReading) return paintMarks();
  const last = Math.max(Math.ceil(shown.length / CARDS_ON_PAGE) - 1, 0);
  page = Math.min(Math.max(page, 0), last);
  showCards(byId("hits"), shown.slice(page * CARDS_ON_PAGE, (page + 1) * CARDS_ON_PAGE));
  const [previous, place, next] = byId("pages").children;
  [previous.disabled, place.textContent, next.disabled] = [page === 0, `Page ${page + 1} of ${last + 1}`, page === last];
  byId("pages").hidden = !last;
  byId("nothing").hidden = shown.length > 0 || !hits.length;
}

function select(hit, { scroll = true } = {}) {
  if (!hit) return;
  current?.card?.classList.remove("current");
  cardOf(hit).classList.add("current");
  [current, justLabelled] = [hit, null];
  if (isReading && hit.work !== openWork) drawWork(hit.work);
  if (isReading && !byId("chosen").contains(hit.card)) showPanel([hit]);
  if (!isReading && hit.isShown) page = Math.floor(shown.indexOf(hit) / CARDS_ON_PAGE);
  draw();
  if (!scroll) return;
  hit.card.focus({ preventScroll: true });
  if (isReading) scrollToPart(markOf(hit), "start");
  else hit.card.scrollIntoView({ block: "nearest" });
}

const markOf = (hit) => marks.find((mark) => mark.hits.includes(hit));

// A reader who has scrolled on through the text goes on from there.
function neighbour(step) {
  const isHere = current?.isShown && (!isReading || isInView(markOf(current)));
  return isHere ? shown[shown.indexOf(current) + step] : firstInView();
}

function isInView(part) {
  const { top, bottom, height } = part?.getBoundingClientRect() ?? {};
  return height > 0 && bottom > Math.max(byId("tools").getBoundingClientRect().bottom, 0) && top < innerHeight;
}

// Whether some of the passage can be seen, clear of the tools.
const isOnScreen = (hit) => hit?.card && isInView(hit.card.querySelector("blockquote"));

function firstInView() {
  if (!isReading) return shown.find(isOnScreen) ?? shown[page * CARDS_ON_PAGE];
  const sections = [...byId("text").children].filter(isInView);
  const mark = sections.flatMap((section) => [...section.querySelectorAll("mark:not(.off)")]).find(isInView);
  return mark?.hits.find((hit) => hit.isShown) ?? shown.find((hit) => hit.work === openWork);
}

function setLabel(hit, label) {
  undoable.push([hit, hit.label]);
  change(hit, { label });
  pinned = null;
  refresh();
}

function undo() {
  if (!undoable.length) return;
  const [hit, label] = undoable.pop();
  change(hit, { label });
  refresh();
  select(hit);
}

function labelAndMoveOn(hit, label) {
  const [next, previous] = [neighbour(1), neighbour(-1)];
  setLabel(hit, label);
  if (label) select(next ?? (hit.isShown ? null : previous));
  justLabelled = hit;
}

function writeNote(hit) {
  pinned = hit;
  refresh();
  select(hit, { scroll: isReading });
  hit.card.querySelector(".note").focus();
}

function chooseReader(id) {
  readers = allReaders();
  reader = readers.find((one) => one.id === id) ?? reader;
  byId("reader").replaceChildren(...readers.map((one) => new Option(nameOf(one), one.id, false, one.id === reader.id)));
  byId("rename").hidden = reader.id.startsWith("name:");
  loadLabels();
  refresh();
}

function rename() {
  const name = prompt("Your name, as your labels will carry it:", nameOf(reader))?.trim();
  if (!name) return;
  const namesake = readers.find((one) => one.id !== reader.id && one.names.includes(name));
  if (!namesake) store(`${STORAGE}:names:${reader.id}`, [...reader.names, name], { precious: false });
  chooseReader((namesake ?? reader).id);
  remember();
}

// The tab's history keeps its reader, its filters and its view, through a reload and for the Back button.
const stateNow = () => ({ reader: reader.id, filters: readFilters(), isReading, work: openWork ?? 0, page, scrollY, hit: current?.id });
const remember = () => history.replaceState(stateNow(), "");

function restore(state) {
  setFilters(state.filters ?? {});
  const work = data.works[state.work] ? state.work : 0;
  [isReading, page, pinned] = [Boolean(state.isReading && data.works[work].lines), state.page ?? 0, null];
  if (isReading && work !== openWork) drawWork(work);
  showPanel([]);
  refresh();
}

function goTo(changes) {
  remember();
  restore({ ...stateNow(), page: 0, ...changes });
  history.pushState(stateNow(), "");
}

const scrollToPassages = () => byId(isReading ? "reading" : "list").scrollIntoView();

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("#missed")) return;
  if (event.target.matches("input, select")) {
    isTypingInMenu = true;
    if (event.key === "Escape" || event.key === "Enter") {
      event.preventDefault();
      event.target.blur();
      select(current?.isShown ? current : firstInView());
    }
    return;
  }
  const key = event.key.toLowerCase();
  if (key === "j") select(neighbour(1));
  else if (key === "k") select(neighbour(-1));
  else if (key === "z") undo();
  else if (key === "s") save();
  else if (key === "/") byId("search").focus();
  else if (key === "escape") showPanel([]);
  else if (key !== "n" && !Object.hasOwn(VERDICT_KEYS, key)) return;
  else if (key === "n" && justLabelled) writeNote(justLabelled);
  else if (!isOnScreen(current)) select(firstInView()); // Nobody labels blind.
  else if (key === "n") writeNote(current);
  else if (!event.repeat) labelAndMoveOn(current, VERDICT_KEYS[key]); // A held key must not label the whole list.
  event.preventDefault();
}

function onCardClick(event) {
  const hit = hitOfCard.get(event.target.closest("article"));
  const button = event.target.closest("button");
  if (!hit || (button && event.detail > 1)) return; // A double click is one click.
  select(hit, { scroll: false });
  if (button?.matches(".copy")) copyCitation(hit, button);
  else if (button?.matches(".in-place")) changeView(true, hit);
  else if (button) setLabel(hit, button.value === hit.label ? "" : button.value);
}

function changeView(toReading, hit) {
  goTo({ isReading: toReading, work: hit?.work ?? (Number(byId("by-work").value) || openWork) ?? 0 });
  if (hit?.isShown) select(hit);
  else scrollToPassages();
}

function onBarClick({ target }) {
  if (!target.matches(".strip button")) return;
  goTo({ filters: { "by-bar": target.value, order: "text" }, isReading: false });
  select(shown[0]);
}

function onGroupClick({ target }) {
  if (!target.matches("button")) return;
  const filters = { [target.name]: target.value, "by-figure": target.dataset.figure, "by-score": "strong" };
  goTo({ filters, isReading: false });
  select(shown[0]);
}

function onMarkClick({ target }) {
  const chosen = target.hits?.filter((hit) => hit.isShown) ?? [];
  if (!chosen.length || !getSelection().isCollapsed) return;
  showPanel(chosen);
  select(chosen[0], { scroll: false });
}

function onAdd(event) {
  event.preventDefault();
  const hit = missedHit();
  getSelection().removeAllRanges();
  setLabel(hit, "true");
  const { scrollY: before } = window;
  drawWork(openWork);
  scrollTo(0, before);
  select(hit);
}

function onToolInput(event) {
  if (event.target.id === "reader") {
    store(LAST_READER, event.target.value, { precious: false });
    undoable = [];
    chooseReader(event.target.value);
  }
  if (isReading && event.target.id === "by-work" && event.target.value) drawWork(Number(event.target.value));
  [page, pinned] = [0, null];
  refresh();
  if (isReading) showPanel([]);
  else select(event.target.id === "order" || !current?.card.isConnected ? shown[0] : current, { scroll: false });
  remember();
}

function onPageClick({ target }) {
  if (!target.value) return;
  select(shown[(page + Number(target.value)) * CARDS_ON_PAGE]);
  remember();
}

function onContents({ target }) {
  if (target.id === "read-work") goTo({ work: Number(target.value) });
  else scrollToPart(lineElements[target.value], "center");
  target.blur();
}

function onBack({ state }) {
  if (!state) return;
  restore(state);
  const hit = hits.find(({ id }) => id === state.hit);
  if (hit?.isShown && !isReading) select(hit, { scroll: false });
  scrollTo(0, state.scrollY);
}

const listen = (id, type, listener) => byId(id).addEventListener(type, listener);
document.addEventListener("keydown", onKey);
document.addEventListener("click", onCardClick);
document.addEventListener("selectionchange", () => isReading && offerSelection());
for (const id of ["hits", "chosen"]) {
  listen(id, "input", ({ target }) => change(hitOfCard.get(target.closest("article")), { note: target.value }));
  listen(id, "focusin", ({ target }) => select(hitOfCard.get(target.closest("article")), { scroll: false }));
}
listen("tools", "input", onToolInput);
listen("tools", "submit", (event) => event.preventDefault());
// A menu that kept the focus after a click would take the next "t" as a choice. One that lost it while a name
// is being typed would let the rest of the name label hits.
listen("tools", "pointerdown", () => (isTypingInMenu = false));
listen("tools", "change", ({ target }) => target.matches("select") && !isTypingInMenu && target.blur());
listen("rename", "click", rename);
listen("save", "click", save);
listen("view", "click", () => changeView(!isReading, isOnScreen(current) && isReading ? current : null));
listen("by-bar", "click", () => goTo({ filters: { ...readFilters(), "by-bar": "" } }));
listen("groups", "click", onGroupClick);
listen("works", "click", onBarClick);
listen("pages", "click", onPageClick);
listen("contents", "change", onContents);
listen("text", "click", onMarkClick);
listen("close", "click", () => showPanel([]));
listen("missed", "input", advise);
listen("missed", "submit", onAdd);
addEventListener("popstate", onBack);
addEventListener("storage", () => chooseReader(reader.id));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
addEventListener("beforeprint", () => isReading || showCards(byId("hits"), shown));
addEventListener("afterprint", draw);

// A card that is scrolled into view must clear the tools, however many rows they take.
const clearTools = () => document.documentElement.style.setProperty("--tools", `${byId("tools").offsetHeight}px`);
new ResizeObserver(clearTools).observe(byId("tools"));
placeUnlisted();
fillMenus();
chooseReader(reader.id);
byId("tools").hidden = !hits.length && !data.works[0].lines;
restore(history.state ?? { isReading: data.works.length === 1 });
const linked = shown.find((hit) => `#${hit.id}` === location.hash);
if (linked) select(linked);
else if (!isReading) select(shown.find((hit) => !hit.label) ?? shown[0], { scroll: hits.some((hit) => hit.label) });
remember();
