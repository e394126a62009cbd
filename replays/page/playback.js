// Playing a line back.

const BEAT = 700; // milliseconds for a move at 1x

let playing = null; // the timer for the next move

function setPlaying(timer) {
  clearTimeout(playing);
  playing = timer;
  byId("play").classList.toggle("playing", timer !== null);
  byId("play").setAttribute("aria-label", timer === null ? "Play" : "Pause");
  // A screen reader could not keep up, so it speaks again on the pause.
  byId("now").setAttribute("aria-live", timer === null ? "polite" : "off");
}

function pause() {
  setPlaying(null);
}

function advance() {
  const beat = BEAT / byId("speed").value;
  const next = here.path[here.at + 2];
  if (!next) pause();
  show(here.line, here.at + 1, Math.min(GLIDE * 1.3, beat * 1.2));
  link();
  if (!next) return;
  const letters = here.step.notes.reduce((sum, note) => sum + note.text.length, 0);
  const reading = letters && Math.min(1 + letters / 15, 8) * beat;
  setPlaying(setTimeout(advance, (playOf(next, here.line).auto ? beat / 2 : beat) + reading));
}

function playOrPause() {
  if (playing !== null) return pause();
  if (here.at < here.line.tip.at) return advance();
  const line = [here.line, ...game.lines].find(({ tip }) => tip.at);
  if (!line) return say("No move has been made yet. Drag a card to make one.");
  watchFrom(line, 0);
}

function watchFrom(line, at) {
  visit(line, at);
  setPlaying(setTimeout(advance, BEAT));
}

function changeSpeed(way) {
  const speed = byId("speed");
  speed.selectedIndex = clamp(speed.selectedIndex + way, 0, speed.length - 1);
  remember({ speed: speed.value });
}
