// Asks which card turned up, where the position has it as ??.

import * as api from "./api.js";
import { byId, html } from "./dom.js";
import { session } from "./table.js";
import { chip, ruleWords, sentence } from "./words.js";

const dialog = byId("naming-dialog");
let answer = () => {};

/** Resolves to the card that the player names, or to null if they close the dialog. */
function ask({ pile, left, choices }, mistake) {
  byId("naming-title").textContent = `Which card turned up in ${/\d/.test(pile) ? "" : "the "}${pile}?`;
  byId("naming-note").textContent = left > 1 ? `${left} cards to name. Begin with the one that was turned first.` : "Undo takes a wrong answer back.";
  byId("naming-error").textContent = mistake;
  byId("named-card").value = "";
  const buttonFor = (card) => {
    const button = html("button", {}, chip(card));
    button.addEventListener("click", () => answer(card));
    return button;
  };
  const rows = [..."SHCD"].map((suit) => choices.filter((card) => card[1] === suit));
  byId("naming-choices").replaceChildren(...rows.map((cards) => html("div", {}, ...cards.map(buttonFor))));
  if (!dialog.open) dialog.showModal();
  // On a phone this would put a keyboard over the cards.
  if (matchMedia("(hover: hover)").matches) byId("named-card").focus();
  return new Promise((resolve) => (answer = resolve));
}

/** The game's start with the cards that `move` turns up written in, or null if the player gives up. */
export async function nameCards(move) {
  let { text, question } = await api.turn(session.table, { move });
  let mistake = "";
  try {
    while (question) {
      const card = question.choices.length === 1 ? question.choices[0] : await ask(question, mistake);
      if (card === null) return null;
      const wasOpen = dialog.open;
      try {
        ({ text, question } = await api.turn(session.table, { move, text, card }));
        mistake = "";
      } catch (error) {
        if (!(error instanceof api.Refusal) || !wasOpen) throw error;
        mistake = sentence(ruleWords(error.message));
      }
      if (wasOpen && !dialog.open) return null;
    }
    return text;
  } finally {
    dialog.close();
  }
}

byId("naming-form").addEventListener("submit", (event) => {
  event.preventDefault();
  answer(byId("named-card").value.trim());
});
// The event comes late, when the next move may have opened the dialog again.
dialog.addEventListener("close", () => dialog.open || answer(null));
