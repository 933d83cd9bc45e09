// Drawing the picture of one frame of a replay. `seat` is whose view it is, or null for everything.
// All text goes in as text nodes: names, messages and pictures come from other people.

const MOST_SEATS_ALWAYS_DRAWN = 8;
const SUITS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

const div = (className, ...children) => element("div", className, ...children);
const span = (className, ...children) => element("span", className, ...children);

// "10S" and "10♠" are playing cards. Any other text is shown as it is.
function rankAndSuit(text) {
  const [, rank, suit] = /^([2-9AJQKT]|10)([CDHS♣♦♥♠])$/.exec(text) ?? [];
  // U+FE0E asks for the plain glyph, where a phone would draw an emoji.
  return rank ? [rank, `${SUITS[suit] ?? suit}\uFE0E`] : [text, ""];
}

function drawCard(text) {
  if (text === null) return span("card down");
  const [rank, suit] = rankAndSuit(text);
  const card = span(/[♦♥]/.test(suit) ? "card red" : "card", span("", rank), suit && span("", suit));
  card.classList.toggle("wordy", rank.length > 2);
  card.dataset.card = text;
  return card;
}

function drawStack([faces, count, marked]) {
  const stack = span(marked ? "stack marked" : "stack", faces.map(drawCard));
  if (count > 1) stack.append(span("count", `×${count}`));
  stack.dataset.count = count;
  return stack;
}

function drawDie(face) {
  const pips = PIPS[face - 1];
  const places = [...Array(9).keys()].map((place) => span(pips?.includes(place) ? "pip" : ""));
  const die = pips ? span("die pips", places) : span("die", face ?? "?");
  die.setAttribute("role", "img");
  die.ariaLabel = `a die showing ${face ?? "nothing"}`;
  return die;
}

function drawGrid({ cells, pieces, rows, columns, marked }) {
  const styles = new Map(pieces.map(([cell, colour, shape]) => [cell, `${colour} ${shape}`]));
  const width = cells[0]?.length ?? 0;
  const heading = (text) => span("axis", text);
  const grid = div("grid", columns.length ? [rows.length ? heading("") : "", ...columns.map(heading)] : []);
  cells.forEach((row, number) => {
    if (rows.length) grid.append(heading(rows[number]));
    row.forEach((text, column) => {
      const cell = span("cell", styles.has(text) ? span(`piece ${styles.get(text)}`) : text);
      cell.classList.toggle("marked", marked.includes(number * width + column));
      cell.dataset.cell = text;
      grid.append(cell);
    });
  });
  const texts = [...cells.flat().filter((text) => !styles.has(text)), ...columns];
  grid.classList.toggle("wordy", texts.some((text) => [...text].length > 2));
  grid.classList.toggle("with-rows", rows.length > 0);
  grid.style.setProperty("--across", width + Boolean(rows.length));
  grid.style.setProperty("--down", cells.length + Boolean(columns.length));
  grid.style.setProperty("--columns", width);
  return grid;
}

const PAINTERS = {
  text: ({ text }) => (text.includes("\n") ? element("pre", "", text) : span("words", text)),
  cards: ({ stacks }) => div("cards", stacks.map(drawStack)),
  dice: ({ dice }) => div("cards", dice.map(drawDie)),
  grid: drawGrid,
  fields: ({ fields }) =>
    element("dl", "", fields.flatMap(([name, text]) => [element("dt", "", name), element("dd", "", text)])),
};

function drawPart(part) {
  const drawn = div(`part of-${part.kind}`, part.label && span("label", part.label), PAINTERS[part.kind](part));
  drawn.dataset.label = part.label;
  return drawn;
}

const isWords = (part) => part.kind === "text" && !part.label && !part.text.includes("\n");

function breakable(name) {
  return name.split(/(?<=_)/).flatMap((piece) => [piece, document.createElement("wbr")]);
}

function knows(seat, frame, mover) {
  return seat === null || seat === mover || frame.open;
}

// What a seat did in the step that led here: as a card, if the game has cards.
function drawAction(game, frame, index, seat) {
  const at = frame.movers?.indexOf(index) ?? -1;
  if (at < 0) return div("action");
  const action = knows(seat, frame, index) ? frame.actions[at] : null;
  const asCard = game.hasCards && !/[a-z ]/.test(action ?? "") && (action ?? "").length < 4;
  return div("action", asCard ? drawStack([[action], 1, true]) : span("chip", action ?? "?"));
}

function drawSeat(game, frame, index, seat, parts) {
  const notes = [`seat ${index}`, game.seatNotes[index], ...parts.filter(isWords).map((part) => part.text)];
  const name = element("b", "", breakable(game.names[index]));
  const who = div("who", name, " ", span("label", notes.filter(Boolean).join(" · ")));
  const own = div("own-parts", parts.filter((part) => !isWords(part)).map(drawPart));
  const row = div(index === seat ? "seat own" : "seat", who, own, drawAction(game, frame, index, seat));
  row.dataset.seat = index;
  return row;
}

function drawFrame(game, frame, seat) {
  const parts = frame.pictures[game.viewpoints.indexOf(seat) + 1].map((number) => game.parts[number]);
  const bySeat = game.names.map(() => []);
  for (const part of parts) bySeat[part.seat]?.push(part);
  const crowded = game.names.length > MOST_SEATS_ALWAYS_DRAWN;
  // In a crowd, the seats whose views the page has stay in sight at the top.
  const first = (index) => crowded && game.viewpoints.includes(index);
  const rows = [...game.names.keys()]
    .filter((index) => !crowded || first(index) || bySeat[index].length || frame.movers?.includes(index))
    .sort((a, b) => first(b) - first(a))
    .map((index) => drawSeat(game, frame, index, seat, bySeat[index]));
  const middle = div("middle", parts.filter((part) => part.seat === null).map(drawPart));
  const table = div(crowded ? "table crowded" : "table", middle, div("seats", rows));
  table.classList.toggle("with-board", parts.some((part) => part.seat === null && part.kind === "grid"));
  return table;
}
