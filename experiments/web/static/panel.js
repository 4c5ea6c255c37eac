// Which section the side panel shows. A large screen shows all but the review at once.

import { byId } from "./dom.js";
import { session } from "./table.js";

const openers = document.querySelectorAll("[data-opens]");

export const shownSection = () => byId("panel").dataset.shows;

/** `section` is "hint", "agent", "solver", "review", or "" for none. */
export function showSection(section) {
  if (section !== shownSection()) byId("panel").scrollTop = 0;
  byId("panel").dataset.shows = section;
  byId("review-section").hidden = section !== "review";
  for (const opener of openers) opener.ariaExpanded = opener.dataset.opens === section;
}

for (const opener of openers) {
  opener.addEventListener("click", () => showSection(opener.dataset.opens === shownSection() ? "" : opener.dataset.opens));
}
byId("close-panel").addEventListener("click", () => showSection(""));
session.onChange(({ isNew }) => isNew && showSection(""));
