// Says that a game is won or lost, and offers the ways on from there.

import * as api from "./api.js";
import { byId, setUsable } from "./dom.js";
import { restart, startGame } from "./games.js";
import { autoplay, undo } from "./moves.js";
import { onPress } from "./notices.js";
import { askAboutPosition, openGame, session, view } from "./table.js";
import { clockText, counted } from "./words.js";

const CHECK_DELAY_MS = 300;
const TEXTS = { lost: "This game is lost: it cannot be won from here.", stuck: "No way forward was found." };

let timer;
/** A lost game stays lost as it goes on. After Undo it is only shown so until the server answers. */
let isProved = false;

const winSummary = () => `${counted(session.table.moves.length, "move")} in ${clockText(session.elapsed)}`;

function show() {
  const text = session.board.won ? `You won! ${winSummary()}.` : (TEXTS[session.table.end] ?? "");
  byId("ending").hidden = !text;
  byId("ending-text").textContent = text;
  for (const id of ["ending-undo", "ending-restart", "ending-review"]) setUsable(id, session.table.moves.length > 0);
}

function setEnd(end) {
  isProved = end === "lost";
  session.setEnd(end);
  show();
}

/** A hint found no move. */
export function noteDeadEnd(isProvedLost) {
  setEnd(isProvedLost && !openGame().played_for_score ? "lost" : "stuck");
}

async function check() {
  // Nobody asked, so a failure is nothing to tell the player.
  const outlook = await askAboutPosition(() => api.outlook(session.table)).catch(() => null);
  if (outlook?.lost) setEnd("lost");
  else if (outlook && session.table.end === "lost" && !isProved) setEnd(null);
}

function celebrate() {
  autoplay.stop();
  byId("win-summary").textContent = winSummary();
  byId("win-dialog").showModal();
  view.celebrate();
}

function dealAgain() {
  byId("win-dialog").close();
  return startGame({ game: session.table.game, pick: session.table.pick ?? "any" });
}

session.onChange(({ isNew, move }) => {
  const { table, board } = session;
  isProved &&= Boolean(move);
  if (table.end === "stuck" && !isNew) session.setEnd(null);
  show();
  clearTimeout(timer);
  if (board.won && move) celebrate();
  if (!board.won && !isProved) timer = setTimeout(check, table.end ? 0 : CHECK_DELAY_MS);
});
onPress("ending-undo", undo);
onPress("ending-restart", restart);
onPress("ending-deal", dealAgain);
onPress("play-again", dealAgain);
byId("win-dialog").addEventListener("close", () => view.stopCelebrating());
