// A hint's reason in words, by the rules of solitaire_agents/hints/reasons.toml.

import { cardName, rank, suit } from "./cards.js";
import description from "./description.js";

const WORDS = description.words;

const filledIn = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);

/** From the engine's numbers, of which a negative one stands for no argument. */
export function reasonOf(numbers) {
  const [facts, spoken] = [{}, {}];
  for (const [at, [name, kind]] of Object.entries(WORDS.arguments).entries()) {
    if (numbers[at] < 0) continue;
    facts[name] = argument(kind, numbers[at]);
    spoken[name] = kind === "card" ? spokenCard(numbers[at]) : facts[name];
  }
  const template = WORDS.clauses.map(({ rules }) => said(rules, facts)).join("");
  const { code, ...others } = facts;
  return { reason: filledIn(template, spoken), reason_code: code, reason_arguments: others };
}

function argument(kind, number) {
  if (Array.isArray(kind)) return kind[number];
  return kind === "card" ? cardName(number) : kind === "flag" ? true : number;
}

function said(rules, facts) {
  const matches = ([key, wanted]) =>
    key === "say" || (wanted === true ? key in facts : facts[key] === wanted);
  return rules.find((rule) => Object.entries(rule).every(matches))?.say ?? "";
}

const spokenCard = (card) =>
  filledIn(WORDS.card, { rank: WORDS.ranks[rank(card)], suit: WORDS.suits[suit(card)] });
