// Referees a game through `cardlog batch`, and says which moves were refused.
//   node referee.mjs VARIANT DEAL MOVE...

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const [variant, deal, ...moves] = process.argv.slice(2);

const cardlog = spawn("cardlog", ["batch", "--db", ":memory:"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const answers = createInterface({ input: cardlog.stdout })[Symbol.asyncIterator]();

async function ask(...words) {
  cardlog.stdin.write(JSON.stringify(words) + "\n");
  return JSON.parse((await answers.next()).value);
}

const dealt = await ask("new", variant, "--deal", deal);
if (dealt.error) throw new Error(dealt.error.message);

let [position] = dealt.rows;
for (const move of moves) {
  // After "--", a player's text cannot be taken for an option.
  const { rows, error } = await ask("move", "--", move);
  if (error) console.log(`${move} is refused: ${error.rule ?? error.message}`);
  else [position] = rows;
}
console.log(`${position.status} after ${position.at} moves`);
cardlog.stdin.end();
