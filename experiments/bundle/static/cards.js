// The notation of cards and moves, as in solitaire_env/core/.

import description from "./description.js";

export const { ranks: RANKS, suits: SUITS, unknown: UNKNOWN } = description.notation;
const { spellings, lookAlikes, draw, piles } = description.notation;

export const rank = (card) => card >> 2;
export const suit = (card) => card & 3;
export const cardOf = (rank, suit) => 4 * rank + suit;
export const cardName = (card) => (card === UNKNOWN ? "??" : RANKS[rank(card)] + SUITS[suit(card)]);
export const pileName = (pile) => piles[pile];

const CARDS = new Map(
  [...description.table.deck.keys(), UNKNOWN].map((card) => [cardName(card), card]),
);

const translated = (text, table) => text.replace(/[^\0-\x7f]/g, (each) => table[each] ?? each);

/** Undo what keyboards and editors do to text: odd spaces, wide letters, emoji selectors. */
export const plain = (text) => translated(text.normalize("NFKC"), lookAlikes);

/** The card that a word spells in any letter case, with `10` or `T`, and a suit letter or symbol. */
export const findCard = (word) =>
  CARDS.get(translated(word, spellings).toUpperCase().replace(/^10/, "T"));

export function moveName(move) {
  if (move === draw) return "draw";
  return `${cardName(move & 255)}:${pileName((move >> 8) & 255)}-${pileName(move >> 16)}`;
}
