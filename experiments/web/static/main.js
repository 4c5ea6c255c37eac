// Starts the page. Each part listens to the open game (`table.js`) and wires up its own buttons.

import "./status.js";
import "./advice.js";
import "./solver.js";
import "./ending.js";
import "./review.js";
import "./new-game.js";
import "./share.js";
import "./shortcuts.js";
import { start } from "./games.js";

start();
