// Statistics: a card for each variant, with a chart of its win rate. The address is #-stats.

const STATS_ADDRESS = /^#-stats(\?.*)?$/;

const asPercent = (share) => `${Math.round(100 * share)}%`;

/** `history` has the win rate after so many finished games, for up to about a hundred counts. */
function drawWinRates(history) {
  const [LEFT, RIGHT, TOP, BOTTOM] = [40, 352, 8, 98];
  const finished = history.at(-1)[0];
  const x = (count) => LEFT + (RIGHT - LEFT) * (finished > 1 ? (count - 1) / (finished - 1) : 1);
  const y = (rate) => BOTTOM - (BOTTOM - TOP) * rate;
  const line = `M${history.map(([count, rate]) => `${x(count)} ${y(rate)}`).join("L")}`;
  const label = (text, left, top, anchor) =>
    draw("text", { x: left, y: top, "text-anchor": anchor }, text);
  const quarters = [0, 0.25, 0.5, 0.75, 1].map((n) => Math.round(n * (history.length - 1)));
  const told = unique(quarters).map((index) => history[index]);
  const inWords = told.map(([count, rate]) => `${asPercent(rate)} after ${plural(count, "game")}`);
  const dots = history.length > 30 ? history.slice(-1) : history;
  const chart = draw(
    "svg",
    { viewBox: "0 0 360 116", role: "img", "aria-label": `Win rate: ${inWords.join(", ")}.` },
    draw("path", { class: "rate-area", d: `${line}V${BOTTOM}H${x(history[0][0])}z` }),
    [0, 0.5, 1].flatMap((rate) => [
      draw("path", { class: "rate-grid", d: `M${LEFT} ${y(rate)}H${RIGHT}` }),
      label(asPercent(rate), LEFT - 7, y(rate) + 4, "end"),
    ]),
    draw("path", { class: "rate-line", d: line }),
    dots.map(([count, rate]) => draw("circle", { cx: x(count), cy: y(rate), r: 3 })),
    label(finished > 1 ? "1" : "", LEFT, BOTTOM + 16, "start"),
    label(withCommas(finished), RIGHT + 3, BOTTOM + 16, "end"),
  );
  return make("figure", chart, make("figcaption", "Win rate after each finished game"));
}

function drawTotals(total) {
  const [played, mean, best] = total.times.map((time) => time || "\u2013");
  const figures = Object.entries({
    Games: withCommas(total.games),
    Wins: withCommas(total.wins),
    Losses: withCommas(total.losses),
    Streak: withCommas(total.streak),
    "Best streak": withCommas(total.best_streak),
    Moves: withCommas(total.moves),
    "Take-backs": withCommas(total.takebacks),
    Hints: withCommas(total.hints),
    Reviewed: plural(total.reviewed, "win"),
    "Over par": total.over_par?.toFixed(1) ?? "\u2013",
    Played: played,
    "Mean win": mean,
    "Fastest win": best,
  }).map(([name, value]) => make("div", make("dt", name), make("dd", value)));
  const isRated = total.win_rate !== null;
  const remark = make("small", isRated ? "win rate" : "None finished yet");
  const rate = make("p.win-rate", isRated && asPercent(total.win_rate), remark);
  const rules = total.houseRules.map((rule) => make("small", rule));
  const title = make("div", make("h2", total.title), rules);
  return make("article", title, rate, isRated && drawWinRates(total.history), make("dl", figures));
}

class Statistics extends LibraryPlace {
  route = "stats";
  everyone = false;

  query() {
    return { everyone: this.everyone };
  }

  open(hash) {
    this.everyone = hash.endsWith("?everyone");
    byId("to-games").href = gameList.left.address || "#";
    return this.load();
  }

  leave() {}

  draw() {
    const { totals, leftOut } = this.answer;
    this.drawHeader();
    markCurrent("stats-yours", !this.everyone);
    markCurrent("stats-everyone", this.everyone);
    const none = totals.length ? "" : "There is nothing to count yet.";
    const others = leftOut ? `This leaves out ${plural(leftOut, "game")} of other people.` : "";
    byId("stats-remark").textContent = `${none} ${others}`.trim();
    byId("stats-terms").hidden = !totals.length;
    fill("stats", totals.map(drawTotals));
  }
}

const statistics = new Statistics();
