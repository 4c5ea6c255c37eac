// An example of the engine in a Web Worker, where a long search cannot hold up the page:
//
//   const worker = new Worker("worker.js", { type: "module" });
//   worker.onmessage = ({ data }) => console.log(data.error ?? data.hint.reason);
//   worker.postMessage({ id, position, memory });
//
// Each message gets one answer, in order: `{ id, hint }` or `{ id, error }`.

import { load } from "./index.js";

const engine = load();

onmessage = async ({ data: { id, position, memory } }) => {
  try {
    postMessage({ id, hint: (await engine).hint(position, { memory }) });
  } catch (error) {
    postMessage({ id, error: error.message });
  }
};
