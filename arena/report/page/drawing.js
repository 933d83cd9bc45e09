// Drawing one frame of a replay. `seat` is whose view it is, or null for everything.
// All text goes in as text nodes: names and messages come from other people.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.flat().filter((child) => child || child === 0));
  return made;
}

const div = (className, ...children) => element("div", className, ...children);
const span = (className, ...children) => element("span", className, ...children);
const faceDown = () => span("card down");

function pile(label, cards) {
  return div(`pile ${label.split(" ")[0]}`, span("label", label), div("cards", cards));
}

function seatRow(game, index, seat, role, ...piles) {
  const name = div("who", element("b", "", game.names[index]), span("label", `seat ${index}${role}`));
  const row = div(index === seat ? "seat own" : "seat", name, ...piles);
  row.dataset.seat = index;
  return row;
}

function chosenBy(frame, index) {
  return frame.actions[frame.movers.indexOf(index)];
}

// WAR: a pile is a letter for each card. The piles are the hands, the wins, and last the pot,
// as all seats know them. During a war, `own` and `pot` also count the secret discards.

const WAR_LETTERS = "23456789TJQK";

function warRank(card) {
  return { 11: "J", 12: "Q", 13: "K" }[card] ?? String(card);
}

function warCards(letters) {
  return [...WAR_LETTERS].flatMap((letter, index) => {
    const count = letters.split(letter).length - 1;
    if (!count) return [];
    const card = span(count > 1 ? "card stack" : "card", span("face", warRank(index + 2)));
    if (count > 1) card.append(span("count", `×${count}`));
    return [card];
  });
}

function drawWar(game, frame, seat) {
  const seats = game.names.length;
  const piles = frame.piles.split(" ");
  const pot = (seat === null && frame.pot) || piles[2 * seats];
  const highest = Math.max(...frame.actions.map(Number));
  const rows = [];
  for (let index = 0; index < seats; index++) {
    const own = seat === null || seat === index ? frame.own?.[index] : undefined;
    const [hand, wins] = [own ?? piles[index], piles[seats + index]];
    const action = chosenBy(frame, index);
    if (!hand && !wins && index !== seat && seats > 6) continue;
    let played = [];
    if (action !== undefined && seat !== null && seat !== index) played = [faceDown()];
    else if (action !== undefined) {
      const best = seat === null && frame.open && Number(action) === highest;
      played = [span(best ? "card chosen" : "card", span("face", warRank(action)))];
    }
    const parts = [pile("hand", warCards(hand)), pile("wins", warCards(wins))];
    const row = seatRow(game, index, seat, "", pile(played.length ? frame.verb : "", played), ...parts);
    const alone = game.names.indexOf(game.names[index]) === game.names.lastIndexOf(game.names[index]);
    // In a crowd, the chosen seat and the bots with only one seat stay in sight at the top.
    if (seats > 6) row.style.order = index === seat ? -2 : -alone;
    rows.push(row);
  }
  const war = frame.verb && frame.verb !== "plays" ? " · war" : "";
  const left = rows.length < seats ? ` · ${seats - rows.length}\u00A0out` : "";
  const title = (frame.verb ? `Round ${frame.round}${war}` : "The end") + left;
  return div(
    seats > 6 ? "felt war crowded" : "felt war",
    div("middle", element("b", "", title), pile("pot", warCards(pot))),
    div("seats", rows),
  );
}

// Durak: a card is its rank and then its suit, as in "10S".

const SUITS = { C: "♣", D: "♦", H: "♥", S: "♠" };

function durakWord(action) {
  return /^\w\w?[CDHS]$/.test(action) ? action.slice(0, -1) + SUITS[action.at(-1)] : action;
}

function durakCard(card, frame, extra = "") {
  const suit = card.at(-1);
  const marks = `${"DH".includes(suit) ? " red" : ""}${suit === frame.trumps ? " trump" : ""}`;
  // U+FE0E asks for the plain glyph, where a phone would draw an emoji.
  const face = [span("face", card.slice(0, -1)), span("suit", `${SUITS[suit]}\uFE0E`)];
  const drawn = span(`card${marks} ${extra}`, face);
  drawn.dataset.card = card;
  return drawn;
}

function drawDurak(game, frame, seat) {
  if (frame.phase === "deal") return div("felt", "No card was dealt.");
  const rows = frame.hands.map((hand, index) => {
    const open = seat === null || seat === index;
    const action = open ? chosenBy(frame, index) : undefined;
    const faceUp = open ? hand : frame.known[index];
    const cards = faceUp.map((card) => {
      const barred = action !== undefined && !frame.legal_actions.includes(card);
      return durakCard(card, frame, card === action ? "chosen" : barred ? "barred" : "");
    });
    while (cards.length < hand.length) cards.push(faceDown());
    let role = { [frame.attacker]: " · attacks", [frame.defender]: " · defends" }[index] ?? "";
    if (frame.phase === "over") role = "";
    return seatRow(game, index, seat, frame.out_in[index] ? " · out" : role, pile("hand", cards));
  });
  const table = frame.table.map((pair) =>
    span("pair", pair.filter(Boolean).map((card) => durakCard(card, frame))),
  );
  const stock = frame.stock.slice(-1).map((card) => durakCard(card, frame));
  if (frame.stock.length > 1) stock.unshift(faceDown());
  return div(
    "felt durak",
    div(
      "middle",
      element("b", "", `Bout ${frame.bout} · trumps ${SUITS[frame.trumps]}\uFE0E`),
      pile(`stock ${frame.stock.length}`, stock),
      pile(`discards ${frame.discards}`, frame.discards ? [faceDown()] : []),
      pile("table", table),
    ),
    div("seats", rows),
  );
}

// Any other game: the state's own text, and the fields of each view.

function drawText(game, frame, seat) {
  const views = frame.views.flatMap((view, index) => {
    if (seat !== null && seat !== index) return [];
    const fields = Object.entries(view).flatMap(([name, text]) => [
      element("dt", "", name),
      element("dd", "", text),
    ]);
    const title = element("h3", "", `Seat ${index}, ${game.names[index]}, sees`);
    return [div(frame.movers.includes(index) ? "view moving" : "view", title, element("dl", "", fields))];
  });
  const text = seat === null && frame.text && element("pre", "", frame.text);
  return div("plain", text, div("views", views));
}

const DISPLAYS = {
  war: { draw: drawWar, word: warRank },
  durak: { draw: drawDurak, word: durakWord },
  text: { draw: drawText, word: String },
};
