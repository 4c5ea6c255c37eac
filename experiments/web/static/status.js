// The line above the cards: the deal, the game's counters, the moves and the clock.

import { byId, html } from "./dom.js";
import { session } from "./table.js";
import { clockText, dealName } from "./words.js";

function showClock() {
  if (session.table) byId("clock").textContent = clockText(session.elapsed);
}

session.onChange(() => {
  const { table, board } = session;
  const grade = table.pick && table.pick !== "any" ? ` · ${table.pick}` : "";
  byId("deal-name").textContent = dealName(table) + grade;
  byId("counters").replaceChildren(...board.counters.map(({ label, value }) => html("span", {}, `${label} `, html("b", {}, value))));
  byId("move-count").textContent = table.moves.length;
  showClock();
});
setInterval(showClock, 250);
