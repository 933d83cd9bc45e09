// The replay viewer: choosing a game and a seat, and stepping through the frames.

const PLAY_MS = 600;
const MOST_MOVES_TOLD = 6;
const SMALLEST_SCALE = 0.6;
const FULLEST_SAMPLES = 8;
const part = (id) => document.getElementById(id);
const viewer = { id: null, game: null, frames: [], at: 0, timer: null };

async function unpack(id) {
  const bytes = Uint8Array.from(atob(part(`replay-${id}`).textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// With no step given, a game opens at its first fault, or else at its start.
async function load(id, step = null, seat = null) {
  pause();
  part("chosen-game").value = id;
  const [game, frames, parts] = await unpack(id);
  if (part("chosen-game").value !== id) return;
  Object.assign(game, { parts, hasCards: parts.some(({ kind }) => kind === "cards") });
  Object.assign(viewer, { id, game, frames });
  const seats = game.viewpoints.map((index) => new Option(`seat ${index}: ${game.names[index]}`, index));
  part("seen-by").replaceChildren(new Option("nothing hidden", ""), ...seats);
  seat ??= String(game.ownSeat);
  part("seen-by").value = seats.some(({ value }) => value === seat) ? seat : "";
  part("slider").max = frames.length - 1;
  part("game-id").textContent = id;
  const faults = game.faults.map((fault) => `${told(fault)} after step ${fault.step}. ${fault.detail}`);
  part("notes").replaceChildren(...[...game.notes, ...faults].map((note) => element("p", "warning", note)));
  const wanted = step ?? Math.min(...game.faults.map((fault) => fault.step), game.faults.length ? Infinity : 0);
  const at = frames.findIndex((frame) => frame.step >= wanted);
  fit();
  show(at < 0 ? Infinity : at);
  part("viewer").dataset.showing = id;
}

function nameOf(seat) {
  const { names } = viewer.game;
  const repeats = names.indexOf(names[seat]) !== names.lastIndexOf(names[seat]);
  return repeats ? `${names[seat]} (seat ${seat})` : names[seat];
}

const told = (fault) => `${nameOf(fault.seat)} ${fault.did}`;

function movesTold(frame, seat) {
  if (!frame.movers) return "The start.";
  if (!frame.movers.length) return knows(seat, frame, null) ? `${frame.verb} ${frame.actions[0]}` : "Chance moves.";
  const moves = frame.movers.flatMap((mover, index) => {
    const standIn = frame.opening ? "the opening, for " : frame.lost?.includes(mover) ? "the referee, for " : "";
    const action = viewer.game.hasCards ? rankAndSuit(frame.actions[index]).join("") : frame.actions[index];
    return knows(seat, frame, mover) ? [`${standIn}${nameOf(mover)} ${frame.verb} ${action}`] : [];
  });
  if (moves.length > MOST_MOVES_TOLD) return `${moves.length} seats move at once.`;
  return moves.join(" · ") || "Another seat moves.";
}

function caption(frame, seat, isLast) {
  const { game } = viewer;
  const lines = [div("moves", movesTold(frame, seat))];
  for (const fault of game.faults.filter(({ step }) => step === frame.step)) {
    lines.unshift(div("faulted", `Here ${told(fault)}${fault.detail ? `: ${fault.detail}` : "."}`));
  }
  return isLast ? [div("verdict", game.verdict), ...lines] : lines;
}

function withPlaces(table) {
  for (const row of table.querySelectorAll(".seat")) {
    const { seat } = row.dataset;
    row.querySelector(".label").append(` · place ${viewer.game.places[seat]}, score ${viewer.game.scores[seat]}`);
  }
  return table;
}

function seenBy() {
  return part("seen-by").value === "" ? null : Number(part("seen-by").value);
}

function draw(at) {
  const table = drawFrame(viewer.game, viewer.frames[at], seenBy());
  part("position").replaceChildren(at === viewer.frames.length - 1 ? withPlaces(table) : table);
}

function fullestFrames() {
  const { parts, viewpoints } = viewer.game;
  const fullness = viewer.frames.map(({ pictures }) => {
    const stacks = pictures[viewpoints.indexOf(seenBy()) + 1].map((number) => parts[number].stacks?.length ?? 0);
    return stacks.reduce((sum, count) => sum + 1 + count ** 2, 0);
  });
  return [...fullness.keys()].sort((a, b) => fullness[b] - fullness[a]).slice(0, FULLEST_SAMPLES);
}

// The picture keeps one size for a whole game, so that the buttons stay under the finger. It is
// made as small as it takes for some sample frames to fit on the screen with them.
function fit() {
  const position = part("position");
  const last = viewer.frames.length - 1;
  const spread = [0, 0.2, 0.4, 0.6, 0.8, 1].map((share) => Math.round(share * last));
  const samples = new Set([...spread, ...fullestFrames()]);
  const tallest = () => Math.max(...[...samples].map((at) => (draw(at), position.firstChild.offsetHeight)));
  const above = document.querySelector("nav")?.offsetHeight ?? 0;
  position.style.height = "0";
  const room = Math.max(innerHeight - above - part("stage").offsetHeight - 16, 200);
  let height;
  for (let scale = 1; scale > SMALLEST_SCALE - 0.01; scale -= 0.1) {
    position.style.setProperty("--scale", scale);
    if ((height = tallest()) <= room || position.querySelector(".crowded")) break;
  }
  // A frame that was not among the samples may need a little more.
  position.style.height = `${Math.min(position.querySelector(".cards") ? height * 1.1 : height, room)}px`;
}

function show(at) {
  if (!viewer.game) return;
  const last = viewer.frames.length - 1;
  viewer.at = Math.max(0, Math.min(at, last));
  const frame = viewer.frames[viewer.at];
  if (viewer.at === last) pause();
  part("slider").value = viewer.at;
  part("step").textContent = `Step ${frame.step} of ${viewer.frames[last].step}`;
  part("caption").replaceChildren(...caption(frame, seenBy(), viewer.at === last));
  const scrolled = part("position").scrollTop;
  draw(viewer.at);
  part("position").scrollTop = scrolled;
  const seat = (seenBy() ?? viewer.game.ownSeat) === null ? "" : `&seat=${seenBy() ?? ""}`;
  part("link").href = `#game=${viewer.id}&step=${frame.step}${seat}`;
}

// The address follows the viewer, so that Back, a reload and a copied link all come to this step.
function remember() {
  try {
    history.replaceState(part("link").hash, "", part("link").hash);
  } catch {
    // Safari refuses more than a few a second.
  }
}

async function followAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const linked = Boolean(part(`replay-${asked.get("game")}`));
  if (!linked && viewer.game) return history.replaceState(part("link").hash, "");
  const wanted = linked ? asked : new URLSearchParams(String(history.state).slice(1));
  const id = part(`replay-${wanted.get("game")}`) ? wanted.get("game") : part("chosen-game").options[0].value;
  await load(id, /^\d+$/.test(wanted.get("step")) ? Number(wanted.get("step")) : null, wanted.get("seat"));
  if (linked) bringIntoView();
}

function bringIntoView() {
  part("stage").scrollIntoView({ block: "end" });
  part("viewer").focus({ preventScroll: true });
}

function pause() {
  clearInterval(viewer.timer);
  viewer.timer = null;
  part("play").textContent = "Play";
}

function moveTo(at) {
  show(at);
  remember();
}

function playOrPause() {
  if (viewer.timer) return pause();
  viewer.timer = setInterval(() => moveTo(viewer.at + 1), PLAY_MS);
  part("play").textContent = "Pause";
  moveTo(viewer.at === viewer.frames.length - 1 ? 0 : viewer.at + 1);
}

function goTo(at) {
  pause();
  moveTo(at);
}

function changeView() {
  fit();
  moveTo(viewer.at);
}

function nextView() {
  const picker = part("seen-by");
  picker.selectedIndex = (picker.selectedIndex + 1) % picker.length;
  changeView();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const stride = event.shiftKey ? 10 : 1;
  const box = part("viewer").getBoundingClientRect();
  const focused = part("viewer").contains(event.target);
  const keys = {
    ArrowLeft: () => goTo(viewer.at - stride),
    ArrowRight: () => goTo(viewer.at + stride),
    v: nextView,
  };
  // These keys also scroll the page, so the viewer takes them only while it has the focus.
  if (focused) Object.assign(keys, { Home: () => goTo(0), End: () => goTo(Infinity) });
  if (focused && !event.target.matches("button, select")) keys[" "] = playOrPause;
  const action = keys[event.key === "V" ? "v" : event.key];
  if (action && (focused || (box.top < innerHeight && box.bottom > 0))) {
    event.preventDefault();
    action();
  }
}

part("first").onclick = () => goTo(0);
part("back").onclick = () => goTo(viewer.at - 1);
part("play").onclick = playOrPause;
part("next").onclick = () => goTo(viewer.at + 1);
part("last").onclick = () => goTo(Infinity);
part("slider").oninput = () => goTo(Number(part("slider").value));
part("seen-by").onchange = changeView;
part("chosen-game").onchange = () => load(part("chosen-game").value).then(remember);
document.addEventListener("keydown", onKey);
addEventListener("hashchange", followAddress);
// A phone's address bar changes the height at every scroll, so only a new width counts.
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (!viewer.game || innerWidth === fittedWidth) return;
  fittedWidth = innerWidth;
  fit();
  show(viewer.at);
});
for (const link of document.querySelectorAll("a.watch")) link.onclick = bringIntoView;
if (part("chosen-game").length === 1) part("viewer").focus({ preventScroll: true });
followAddress();
