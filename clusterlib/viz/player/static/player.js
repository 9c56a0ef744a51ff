// The player: a picture, its caption, and the keys and buttons that choose the step.

const JUMPS = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, End: Infinity, Home: -Infinity };

// One watcher of the theme serves the whole page, and holds on to no player.
function redrawPlayers() {
  for (const root of document.querySelectorAll(".cl-player:has(.cl-stage)")) root.player.draw();
}
window.clusterlibTheme ??= new MutationObserver(() => setTimeout(redrawPlayers, 100));
window.clusterlibTheme.observe(document.body, { attributes: true });

class Player {
  // `wanted` is the step to show when another run is chosen: Infinity keeps to the end.
  constructor(root, line) {
    Object.assign(this, { root, step: 0, wanted: 0 });
    const button = (textContent, title, onclick) => make("button", "", { textContent, title, ariaLabel: title, onclick });
    this.picture = make("div", "cl-picture");
    this.caption = make("p", "cl-caption", { ariaLive: "polite" });
    this.longest = make("p", "cl-longest", { ariaHidden: "true" }); // keeps the controls from jumping
    this.counter = make("span", "cl-counter");
    this.back = button("‹", "Previous step (left arrow)", () => this.steer(-1));
    this.forward = button("›", "Next step (right arrow)", () => this.steer(1));
    this.stepper = make("div", "cl-stepper", {}, make("span", "", {}, this.back, this.forward), this.counter);
    this.play = button("Play", "Play or pause (space)", () => this.toggle());
    this.slider = make("input", "", { type: "range", ariaLabel: "Step", oninput: () => this.steer(this.slider.value - this.step) });
    this.speed = menu("speed", ["slow", "normal", "fast"], 1);
    this.transport = make("span", "cl-transport", {}, this.play, this.slider, this.speed);
    this.verdict = make("button", "cl-outcome", { onclick: () => this.steer(this.run.verdict[0] - this.step) });
    this.menus = new Menus(this, line);
    this.code = new CodePane();
    this.quiz = new Quiz(this);
    this.pointer = new Pointer(this);
    root.addEventListener("keydown", (event) => this.press(event));
    // After the mouse has worked a control, the keys step the player again.
    root.addEventListener("pointerup", ({ target }) => target.closest("select") || setTimeout(() => this.keepFocus(root)));
    root.player = this;

    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(root);
  }

  get scene() {
    return this.run.scenes[this.step];
  }

  async load(packed) {
    const data = await unpack(packed);
    if (data.board) Object.assign(this, { board: new Board(this, data.board), wanted: Infinity });
    this.stage = make("div", "cl-stage", {}, make("div", "cl-frame", {}, this.picture), this.code.element);
    const words = make("div", "cl-words", {}, this.longest, this.caption);
    const footer = make("div", "cl-footer", {}, make("div", "cl-under", {}, this.stepper, words), this.quiz.element);
    const bar = make("div", "cl-bar", {}, this.transport, this.menus.element);
    const parts = [this.board?.element, this.stage, footer, this.verdict, bar, this.menus.note, this.pointer.card];
    this.root.replaceChildren(...parts.filter(Boolean));
    this.menus.note.textContent = data.note ?? "";
    this.menus.learn(data);
    this.start(data.runs[this.menus.chosen]);
  }

  start(run) {
    const { scenes, data, verdict } = run, asks = scenes.some((scene) => scene.question);
    Object.assign(this, { run, data, last: scenes.length - 1 });
    this.slider.max = this.last;
    this.longest.textContent = scenes.map((scene) => scene.caption).reduce((a, b) => (b.length > a.length ? b : a));
    this.quiz.element.hidden = !asks;
    this.verdict.hidden = !verdict;
    if (verdict) this.verdict.textContent = `${verdict[1]} (${scenes[verdict[0]].counter.split(" of")[0] || "Step 1"})`;
    if (!this.last) [this.stepper, this.transport].forEach((part) => this.keepFocus(part));
    this.root.classList.toggle("cl-single", !this.last);
    this.transport.hidden = asks; // playing would give the answers away
    if (this.last) Object.assign(this.root, { tabIndex: 0, role: "group", ariaLabel: "Step player: use the arrow keys" });
    // Once it has had steps it keeps their room, or a slider would move from under the hand.
    this.root.classList.toggle("cl-still", this.root.tabIndex < 0);
    this.stage.classList.toggle("cl-beside", run.beside);
    if (data.board) this.board.method.lastChild.selectedIndex = data.board.methods.chosen;
    if (this.board) this.pointer.lit = [];
    const { wanted } = this;
    this.show(asks ? 0 : wanted);
    this.wanted = wanted;
  }

  // Shows a step at once. With `moving`, its marks set off from their places in the step before or after.
  show(step, moving) {
    if (!this.run) return;
    const before = this.step;
    this.step = this.slider.value = this.root.dataset.step = Math.max(0, Math.min(step, this.last));
    this.wanted = this.step && this.step === this.last ? Infinity : this.step;
    const { scene } = this;
    write(this.caption, scene.caption);
    write(this.counter, scene.counter);
    this.back.ariaDisabled = this.step === 0;
    this.forward.ariaDisabled = this.step === this.last;
    this.quiz.ask(scene.question);
    this.code.show(this.data, scene.code);
    this.pointer.describe();
    this.stopMoving?.();
    const { motions } = this.run.scenes[Math.max(before, this.step)] ?? scene;
    if (!moving || Math.abs(this.step - before) !== 1 || !motions.some(Boolean) || STILLNESS.matches) {
      this.moving = null;
      return this.draw();
    }
    const duration = Math.min(this.data.glide, this.timer ? 0.9 * this.wait : Infinity);
    this.stopMoving = glide(duration, (share) => {
      this.moving = share < 1 ? { motions, share, backwards: this.step < before } : null;
      this.draw();
    });
  }

  draw() {
    const { run, moving, quiz, pointer } = this;
    if (run) drawScene(this.picture, this.data, this.scene, { rings: quiz.rings, lit: pointer.lit, moving });
  }

  // A presenter's click takes a step, or moves the slider of a picture that has no steps.
  // Tells whether there was anything to do, so that the slides know when to move on.
  walk(direction) {
    if (!this.run) return false;
    this.pause();
    return this.last || this.board ? this.advance(direction) : this.menus.slide(direction);
  }

  advance(steps) {
    const before = this.step;
    this.show(before + steps, true);
    return this.step !== before;
  }

  // The user takes over from playing.
  steer(steps) {
    this.pause();
    this.advance(steps);
  }

  get wait() {
    return this.data.pauses[this.speed.lastChild.value];
  }

  toggle() {
    if (this.timer || this.transport.hidden || !this.last) return this.pause();
    write(this.play, "Pause");
    const tick = () => {
      this.timer = setTimeout(tick, this.wait);
      this.advance(1);
      if (this.step === this.last) this.pause();
    };
    if (this.step < this.last) return tick();
    this.show(0);
    this.timer = setTimeout(tick, this.wait);
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    write(this.play, "Play");
  }

  // Takes the focus from a part that is about to lose it.
  keepFocus(part) {
    if (part.contains(document.activeElement)) this.root.focus({ preventScroll: true });
  }

  // The host gets every key that is neither the player's nor that of the control in focus.
  press(event) {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (key === "Escape") return this.root.closest(".jp-Cell")?.focus({ preventScroll: true });
    const controls = target.matches("button") ? /^( |Enter)$/
      : target.matches("select") ? /^(.|Enter|ArrowUp|ArrowDown)$/
      : target.matches(".cl-slider input") ? /^(Arrow|Home|End)/ : null;
    if (controls?.test(key)) return event.stopPropagation();
    if (key in JUMPS) this.steer(JUMPS[key]);
    else if (key === " ") this.toggle();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Replaces the player by its key steps, for paper.
  strip() {
    const scenes = this.run.keys.map((step) => this.run.scenes[step]);
    const frames = scenes.map(({ counter, caption }) => {
      const words = make("figcaption", "", {}, make("b", "", {}, counter && `${counter}: `), caption);
      return make("figure", "", {}, make("div", "cl-picture"), words);
    });
    const narrow = this.last && scenes.every((scene) => sceneSize(this.data, scene)[0] < 720);
    const listings = [...new Set(scenes.map(({ code }) => code?.source))].map((source) => {
      const pane = new CodePane();
      pane.show(this.data, source === undefined ? null : { source });
      return pane.element;
    });
    this.root.replaceChildren(make("div", narrow ? "cl-strip cl-pairs" : "cl-strip", {}, ...frames), ...listings);
    frames.forEach((frame, i) => drawScene(frame.firstChild, this.data, scenes[i], { sharpness: 2 }));
    this.close();
  }

  close() {
    this.pause();
    this.stopMoving?.();
    this.resizing.disconnect();
  }
}
