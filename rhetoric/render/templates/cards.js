// A passage's card. It is made when it is first shown, so a page opens at once however many it has.

const SUMMARY_REASONS = 3;
const MOST_DRAWN_WORDS = 6;
const hitOfCard = new Map();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function cardOf(hit) {
  if (hit.card) return hit.card;
  const card = (hit.card = byId("card").content.firstElementChild.cloneNode(true));
  const part = (selector) => card.querySelector(selector);
  const { row } = hit;
  const figure = data.figures[figureNumber(row.figure)];
  // Words of the first role, and those that answer them, have the first colour.
  const roles = row.roles.split(" | ");
  const colours = row.words.split(" | ").map((_, at) => ((roles[at] || figure.roles[0]).replace("'", "") === figure.roles[0] ? "a" : "b"));
  card.id = hit.id;
  hitOfCard.set(card, hit);
  part(".rank b").textContent = hit.isAdded ? "+" : row.rank;
  part(".rank span").textContent = (data.figures.length > 1 ? `${row.figure}, ` : "") + (hit.isAdded ? "from a reader" : `score ${hit.score}`);
  part(".rank small").hidden = hit.strong || hit.isAdded;
  drawWords(card, row, colours, figure);
  part(".context").textContent = hit.before ?? "";
  part(".passage").append(...hit.pieces.map(([text, word]) => (word === null ? text : element("mark", { className: colours[word] }, text))));
  part(".passage + .context").textContent = hit.after ?? "";
  Object.assign(part("cite"), { textContent: row.citation, title: row.source });
  part(".in-place").hidden = !hit.spans.length;
  explain(part("details"), hit.reasons);
  showLabel(hit);
  return card;
}

function drawWords(card, row, colours, figure) {
  const words = row.words.split(" | ");
  const crosses = colours.join("") === "abba" && row.roles.endsWith("'");
  card.querySelector(crosses ? ".link" : ".crossing").remove();
  const drawing = card.querySelector("[role=img]");
  const side = (colour) => {
    const own = words.filter((_, at) => colours[at] === colour);
    if (own.length > 2 && new Set(own.map(fold)).size === 1) return `${own[0]} × ${own.length}`;
    return own.slice(0, MOST_DRAWN_WORDS).join(" · ") + (own.length > MOST_DRAWN_WORDS ? " …" : "");
  };
  const texts = crosses ? words : [side("a"), side("b"), figure.relations[row.relation] ?? row.relation ?? ""];
  drawing.querySelectorAll("span, small").forEach((slot, at) => (slot.textContent = texts[at]));
  drawing.setAttribute("aria-label", crosses ? `${words[0]}, ${words[1]}, then ${words[2]}, ${words[3]}` : `${texts[0]} ${texts[2]} ${texts[1]}`);
  drawing.classList.toggle("alone", !texts[1]);
}

function explain(details, given) {
  const reasons = given.map(([text, gain, isBase]) => ({ text: data.reasons[text], gain, isBase })).sort((one, other) => other.gain - one.gain);
  const largest = Math.max(...reasons.map(({ gain }) => Math.abs(gain))) || 1;
  const texts = (sign) => reasons.filter(({ gain, isBase }) => !isBase && gain * sign > 0).map(({ text }) => text);
  const say = (name, chosen) => (chosen.length ? [element("b", {}, name), ` ${chosen.join("; ")}. `] : []);
  const summary = [...say("For:", texts(1).slice(0, SUMMARY_REASONS)), ...say("Against:", texts(-1).slice(-1))];
  details.hidden = !reasons.length;
  details.firstElementChild.append(...(summary.length ? summary : ["Why this score"]));
  for (const { text, gain } of reasons) {
    const bar = element("i", { className: gain > 0 ? "up" : "down", style: `width:${(100 * Math.abs(gain)) / largest}%` });
    const number = element("td", { className: "number" }, (gain < 0 ? "" : "+") + gain.toFixed(2));
    details.lastElementChild.append(element("tr", {}, element("td", {}, text), number, element("td", {}, bar)));
  }
}

function showLabel({ card, label, note, views, verdicts }) {
  Object.assign(card.dataset, { label, disputed: verdicts.size > 1 });
  for (const button of card.querySelectorAll(".verdicts button")) button.setAttribute("aria-pressed", button.value === label);
  if (card.querySelector(".note").value !== note) card.querySelector(".note").value = note;
  const said = views.map((view) => `${nameOf(view.who)}: ${[view.label, view.note].filter(Boolean).join(", ")}`);
  card.querySelector(".others").textContent = (verdicts.size > 1 ? "Disputed. " : "") + said.join("; ");
  card.querySelector(".printed").textContent = [label && `Labelled ${label}.`, note].join(" ").trim();
}

// Cards that stay are not moved, which would cost them the focus.
function showCards(parent, chosen) {
  const cards = new Set(chosen.map(cardOf));
  for (const card of [...parent.children]) if (!cards.has(card)) card.remove();
  let next = parent.firstElementChild;
  for (const card of cards) {
    if (card === next) next = next.nextElementSibling;
    else parent.insertBefore(card, next);
  }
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
