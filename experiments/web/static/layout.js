// Where each pile and card lies, from the piles' rows, slots and fans, and the room that there is.

import { styleFor } from "./faces.js";

const WIDEST_CARD = 124;
// The table is at least this many card widths high, so that ordinary columns fit.
const HEIGHT_IN_CARDS = 6.3;
const CAPTION_HEIGHT = 18;

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
export const sizeOf = (pile) => pile.face_down + pile.cards.length;

/** A caption over each group of foundations, where there are several groups to tell apart. */
function topCaptions(piles) {
  const foundations = piles.filter((pile) => pile.kind === "foundation");
  const labels = [...new Set(foundations.map((pile) => pile.label))];
  if (labels.length < 2) return [];
  return labels.map((label) => {
    const members = foundations.filter((pile) => pile.label === label);
    return { text: `${label}s`, place: members[0].slot, span: members.length };
  });
}

/** A column closes up to fit the room, but never so far that a card cannot be read. */
function columnOffsets(pile, width, strip, room) {
  const covered = Math.max(pile.cards.length - 1, 0);
  const tightest = width * strip;
  const down = clamp((room - covered * tightest) / (pile.face_down || 1), 4, width * 0.13);
  const up = clamp((room - pile.face_down * down) / (covered || 1), tightest, tightest * 1.35);
  return (index) => [0, Math.min(index, pile.face_down) * down + Math.max(index - pile.face_down, 0) * up];
}

function stackOffsets(pile, width) {
  if (pile.kind === "stock") return (index) => [0, -Math.floor(index / 4) * width * 0.012];
  const firstShown = Math.max(sizeOf(pile) - pile.fanned, 0);
  return (index) => [Math.max(index - firstShown, 0) * width * 0.54, 0];
}

export function layOut(piles, roomWidth, roomHeight) {
  const columns = piles.filter((pile) => pile.row === 1);
  const slots = 1 + Math.max(...piles.map((pile) => pile.slot));
  const [margin, gapShare] = roomWidth < 600 ? [2, 0.07] : [14, 0.12];
  const widestPitch = (roomWidth - 2 * margin) / slots;
  const tallest = Math.max(roomHeight / HEIGHT_IN_CARDS, 52);
  const width = Math.floor(Math.min(widestPitch / (1 + gapShare), tallest, WIDEST_CARD));
  const style = styleFor(width);
  const height = Math.round((width * style.height) / 100);
  const pitch = Math.min(widestPitch, width * 1.22);
  const xOf = (place) => Math.round((roomWidth - pitch * (slots - 1) - width) / 2 + place * pitch);

  const captions = topCaptions(piles);
  const top = 8 + (captions.length ? CAPTION_HEIGHT : 0);
  const columnTop = top + height + Math.round(Math.max(CAPTION_HEIGHT + 3, width * 0.22));
  const room = roomHeight - columnTop - height - 10;

  const boxes = piles.map((pile) => {
    const [x, y] = [xOf(pile.slot), pile.row ? columnTop : top];
    const offset = pile.fan === "down" ? columnOffsets(pile, width, style.strip, room) : stackOffsets(pile, width);
    const cards = Array.from({ length: sizeOf(pile) }, (_, index) => {
      const [right, down] = offset(index);
      return { x: Math.round(x + right), y: Math.round(y + down) };
    });
    const last = cards.at(-1) ?? { x, y };
    return { x, y, cards, last, right: last.x + width, bottom: Math.max(last.y, y) + height };
  });
  return {
    width,
    height,
    style,
    boxes,
    bottom: Math.max(roomHeight, ...boxes.map((box) => box.bottom + 8)),
    captions: [
      ...captions.map(({ text, place, span }) => (
        { text, x: xOf(place), y: top - CAPTION_HEIGHT, width: (span - 1) * pitch + width }
      )),
      ...columns.map(({ name, slot }) => ({ text: name.slice(1), x: xOf(slot), y: columnTop - CAPTION_HEIGHT, width })),
    ],
  };
}
