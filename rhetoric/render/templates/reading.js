// The reading view: one work in full, with its figures marked, and the form that adds a missed one.

// The fields of a line. See rhetoric/text/layout.py.
const LINE = { start: 0, style: 1, line: 2, place: 3, heading: 4, speaker: 5, number: 6 };
const LINES_IN_SECTION = 60;
const PASSAGE_MARGIN = 80;
const MOST_SELECTED_CHARS = 1500;

let openWork = null;
let lineElements = [];
let marks = []; // Each has the `hits` that cover it. Those whose topic it is mark it only while they are chosen.
let selected = []; // The words of a passage that a reader has selected, as spans.

function lineAt(lines, offset) {
  let [low, high] = [0, lines.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (lines[middle][LINE.start] <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

function drawWork(work) {
  const { text, lines, directions } = data.works[work];
  const spans = lines.map(() => []);
  const cover = ([start, end], hit, role) => {
    for (let at = lineAt(lines, start); lines[at]?.[LINE.start] < end; at++) spans[at].push({ start, end, hit, role });
  };
  for (const span of directions) cover(span, null);
  for (const hit of hits.filter((one) => one.work === work)) {
    const roles = hit.isAdded ? [] : hit.row.roles.split(" | ");
    hit.spans.forEach((span, at) => cover(span, hit, roles[at]));
  }

  [openWork, marks, lineElements] = [work, [], []];
  const [sections, parts] = [[], [new Option("Go to …", "")]];
  for (const [at, [start, style, , , heading, speaker, number]] of lines.entries()) {
    const end = (lines[at + 1]?.[LINE.start] ?? text.length) - 1;
    const line = element(style === "heading" ? "h2" : "p", { className: style, start }, ...piecesOf(text, start, end, spans[at]));
    if (speaker) line.dataset.speaker = speaker;
    if (number) line.dataset.number = number;
    if (at % LINES_IN_SECTION === 0) sections.push(element("section"));
    if (heading) sections.at(-1).append(element("h2", { className: "named" }, heading));
    if (heading || style === "heading") parts.push(new Option(heading || line.textContent, at));
    sections.at(-1).append(line);
    lineElements.push(line);
  }
  byId("text").replaceChildren(...sections);
  byId("read-part").replaceChildren(...parts);
  byId("read-part").hidden = parts.length < 2;
  byId("read-work").value = work;
}

function piecesOf(text, start, end, spans) {
  const inner = spans.flatMap((span) => [span.start, span.end]).filter((at) => start < at && at < end);
  const cuts = [...new Set([start, end, ...inner])].sort((one, other) => one - other);
  return cuts.slice(1).map((right, at) => {
    const over = spans.filter((span) => span.start < right && span.end > cuts[at]);
    const own = over.filter(({ hit }) => hit);
    const [figures, topics] = [false, true].map((is) => own.filter(({ role }) => (role === "topic") === is).map(({ hit }) => hit));
    let piece = text.slice(cuts[at], right);
    if (own.length) marks.push((piece = element("mark", { hits: figures, topics }, piece)));
    return own.length < over.length ? element("i", {}, piece) : piece;
  });
}

// A mark has the colour of its first figure that passes the filters, or of the current one.
function paintMarks() {
  for (const mark of marks) {
    const isChosen = current?.isShown && (mark.hits.includes(current) || mark.topics.includes(current));
    const hit = isChosen ? current : mark.hits.find((one) => one.isShown);
    const look = hit ? `${hit.row.figure} ${hit.label} ${hit === current}` : "";
    if (mark.look === look) continue;
    mark.look = look;
    mark.className = !hit ? "off" : hit === current ? "current" : "";
    mark.title = hit?.row.figure ?? "";
    mark.dataset.label = hit?.label ?? "";
    mark.style.setProperty("--figure", hit ? figureNumber(hit.row.figure) : 0);
  }
}

function showPanel(chosen, { isAdding = false } = {}) {
  showCards(byId("chosen"), chosen);
  byId("missed").hidden = !isAdding;
  byId("panel").hidden = !chosen.length && !isAdding;
}

// Sections are laid out only as they come into view, so the first try may fall short.
function scrollToPart(part, block) {
  part?.scrollIntoView({ block });
  requestAnimationFrame(() => part?.scrollIntoView({ block }));
}

function offsetOf(node, offset, isEnd) {
  const line = (node.closest ? node : node.parentElement).closest("#text section > :not(.named)");
  if (!line) return null;
  const before = new Range();
  before.setStart(line, 0);
  before.setEnd(node, offset);
  return line.start + before.toString().length - isEnd;
}

function offerSelection() {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.rangeCount) return;
  const range = selection.getRangeAt(0);
  const [first, last] = [offsetOf(range.startContainer, range.startOffset, false), offsetOf(range.endContainer, range.endOffset, true)];
  if (first === null || last === null || last - first > MOST_SELECTED_CHARS) return;
  const origin = Math.max(first - PASSAGE_MARGIN, 0);
  const near = data.works[openWork].text.slice(origin, last + PASSAGE_MARGIN);
  selected = [...near.matchAll(/[\p{L}\p{M}\p{N}]+(?:[-'’](?!s\b)[\p{L}\p{M}\p{N}]+)*/gu)]
    .map((word) => [origin + word.index, origin + word.index + word[0].length])
    .filter(([start, end]) => end > first && start <= last);
  if (!selected.length) return;
  const { text } = data.works[openWork];
  const choice = (span) => element("label", {}, element("input", { type: "checkbox", checked: selected.length <= 2 }), text.slice(...span));
  byId("choices").replaceChildren(...selected.map(choice));
  showPanel([], { isAdding: true });
  advise();
}

const tickedWords = () => selected.filter((_, at) => byId("choices").children[at].control.checked);
const missedFigure = () => data.figures[byId("missed-figure").selectedIndex];

function advise() {
  const [{ size, roles }, { length }] = [missedFigure(), tickedWords()];
  byId("advice").textContent = size ? `Tick its ${size} words.` : roles.length > 1 ? "Tick the words that are figurative." : "Tick the words that repeat.";
  byId("add").disabled = size ? length !== size : !length;
}

// The model's own card if it has these words, and otherwise a new one.
function missedHit() {
  const [figure, { text, lines, source, name }] = [missedFigure(), data.works[openWork]];
  const spans = tickedWords();
  const starts = (hit) => hit.spans.map(([start]) => start);
  const isSame = (hit) =>
    figure.known_by
      ? hit.row.roles.split(" | ")[starts(hit).indexOf(spans[0][0])] === figure.known_by
      : String(starts(hit)) === String(spans.map(([start]) => start));
  const known = hits.find((hit) => hit.work === openWork && hit.row.figure === figure.name && isSame(hit));
  if (known) return known;

  // The passage is the selection with enough of its lines round it to be found again.
  const [first, last] = [selected[0][0], selected.at(-1)[1]];
  const line = lines[lineAt(lines, spans[0][0])];
  const lineEnd = (lines[lineAt(lines, last - 1) + 1]?.[LINE.start] ?? text.length) - 1;
  const start = Math.max(lines[lineAt(lines, first)][LINE.start], text.lastIndexOf(" ", first - PASSAGE_MARGIN) + 1);
  const end = Math.min(lineEnd, text.indexOf(" ", last + PASSAGE_MARGIN) >>> 0);
  const cuts = [start, ...spans.flat(), end];
  const pieces = cuts.slice(1).map((right, at) => text.slice(cuts[at], right));
  return addedHit(openWork, {
    figure: figure.name,
    source,
    line: line[LINE.line],
    citation: `${name}, ${line[LINE.place]}`,
    text: text.slice(start, end),
    marked: pieces.map((piece, at) => (at % 2 ? `[[${piece}]]` : piece.replace(/([[\]])(?=\1)/g, "$1 "))).join(""),
    words: spans.map((span) => text.slice(...span)).join(" | "),
    roles: spans.map((_, at) => figure.roles[figure.size ? at : 0]).join(" | "),
    format: data.format,
  });
}
