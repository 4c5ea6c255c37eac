// The player's choice of agent and of its speed.

import { byId } from "./dom.js";
import * as storage from "./storage.js";
import { openGame, session } from "./table.js";

export const chosenAgent = () => byId("agent").value;
export const agentTitle = () => byId("agent").selectedOptions[0].text;

const movesPerSecond = () => 2 ** Number(byId("speed").value);
export const agentsPause = () => 1000 / movesPerSecond();

/** A choice made under one --policy does not override the next. */
const agentKey = () => `agent.${openGame().name}.${openGame().default_agent}`;

function showAgent() {
  byId("agent-about").textContent = openGame().agents.find(({ name }) => name === chosenAgent()).about;
}

function showSpeed() {
  const text = `${Number(movesPerSecond().toPrecision(2))} a second`;
  byId("speed-value").value = text;
  byId("speed").setAttribute("aria-valuetext", text);
}

session.onChange(({ isNew }) => {
  if (!isNew) return;
  const { agents, default_agent } = openGame();
  const stored = storage.load(agentKey());
  byId("agent").replaceChildren(...agents.map(({ name, title }) => new Option(title, name)));
  byId("agent").value = agents.some(({ name }) => name === stored) ? stored : default_agent;
  showAgent();
});
byId("agent").addEventListener("change", () => {
  storage.save(agentKey(), chosenAgent());
  showAgent();
});
byId("speed").addEventListener("input", () => {
  storage.save("speed", byId("speed").value);
  showSpeed();
});
byId("speed").value = storage.load("speed") ?? byId("speed").value;
showSpeed();
