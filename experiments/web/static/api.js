// The server's routes. It keeps nothing, so every call carries the deal and its moves.

export class Refusal extends Error {}

async function call(route, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`api/${route}`, request);
  } catch {
    throw new Error("The server does not answer. Your game is kept; try again when it is back.");
  }
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const message = answer.detail ?? `The server answered with status ${response.status}.`;
  throw [413, 422].includes(response.status) ? new Refusal(message) : new Error(message);
}

/** Once the player has named cards, the position with those cards in it stands in for the first. */
function fields({ game, number, text, named, moves }) {
  return { game, number, moves, text: named.findLast(({ at }) => at <= moves.length)?.text ?? text };
}

const onTable = (route) => (table, more) => call(`table/${route}`, { ...fields(table), ...more });

export const setup = () => call("setup");
export const deal = (request) => call("table/deal", request);
export const board = onTable("board");
export const turn = onTable("turn");
export const hint = onTable("hint");
export const reasons = onTable("reasons");
export const place = onTable("place");
export const outlook = onTable("outlook");
export const solve = onTable("solve");
export const review = onTable("review");
export const record = onTable("record");
