// Moves marks between their places in two steps. Python has said which marks belong together.

const STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

// A sheet's marks, that share of the way there. Those that are new fade in.
function inMotion(data, { pairs, ghosts }, backwards, share) {
  const ordered = (pair) => (backwards ? pair.toReversed() : pair);
  const starts = new Map(pairs.map((pair) => ordered(pair).toReversed()));
  const arrived = share ** 4;
  const moved = (from, to, alpha) => {
    const [start, end] = [data.marks[from].xy, data.marks[to].xy];
    return { ...data.marks[to], alpha, xy: (i) => start(i) + share * (end(i) - start(i)) };
  };
  return {
    mark: (place) => (starts.has(place) ? moved(starts.get(place), place, 1) : { ...data.marks[place], alpha: arrived }),
    ghosts: ghosts.map((pair) => moved(...ordered(pair), 1 - arrived)),
  };
}

// Calls `draw` with the share of the way at each frame. Returns a function that stops it.
function glide(duration, draw) {
  const start = performance.now();
  let frame;
  const later = (then) => (frame = requestAnimationFrame(then));
  const tick = (next) => {
    const time = Math.min(1, (performance.now() - start + 16) / duration);
    if (time < 1) later(next);
    draw(time < 1 ? 1 - (1 - time) ** 2 * (1 + time) : 1); // it sets off at once, and lands softly
  };
  const again = () => tick(again);
  tick(() => later(again)); // the coming frame shows this first picture, and needs no other
  return () => cancelAnimationFrame(frame);
}
