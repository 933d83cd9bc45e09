// WAR's simple_minded in JavaScript: win cheaply, tie only when fit for the war, or lose cheaply.
const readline = require("node:readline");

function act({ phase, hand, hands, rivals }) {
  if (phase === "discard") return hand[0];
  const highest = (back) => Math.max(0, ...rivals.map((seat) => hands[seat].at(back) ?? 0));
  const best = highest(-1);
  const cheapestWin = hand.find((card) => card > best);
  if (cheapestWin) return cheapestWin;
  const fit = hand.length >= 5 && hand.at(-2) >= highest(-2);
  return hand.at(-1) === best && fit ? best : hand[0];
}

const send = (reply) => console.log(JSON.stringify(reply));

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.protocol) send({ ready: true });
  else if (message.view) send({ id: message.id, action: act(message.view) });
});
