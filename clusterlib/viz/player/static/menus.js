// The parameters' menus and sliders. A run that the page does not hold is asked of Python.

class Menus {
  // `line` gives the function that asks Python, if a kernel stands behind this player.
  constructor(player, line) {
    Object.assign(this, { player, line, runs: new Map(), inputs: [], controls: [], queue: [] });
    this.element = make("span", "cl-menus");
    this.note = make("p", "cl-note", { role: "status" });
  }

  get chosen() {
    return this.inputs.map((input) => input.selectedIndex ?? +input.value);
  }

  set chosen(places) {
    this.inputs.forEach((input, i) => (input[this.controls[i].slider ? "value" : "selectedIndex"] = places[i]));
    this.label();
  }

  // Takes in what Python has packed. The board's runs go stale with every gesture, so none is kept.
  learn(data) {
    if (data.board) this.runs.clear();
    for (const [key, run] of Object.entries(data.runs)) this.runs.set(key, Object.assign(run, { data, key }));
    if (!data.controls) return;
    const offer = (controls) => JSON.stringify(controls.map(({ name, options }) => [name, options]));
    if (offer(data.controls) !== offer(this.controls)) this.build(data.controls);
    if (!this.queue.length) this.chosen = data.controls.map(({ chosen }) => chosen);
  }

  build(controls) {
    this.controls = controls;
    this.queue = this.queue.filter((request) => !request.choice); // those were of other controls
    this.player.keepFocus(this.element);
    this.element.replaceChildren(...controls.map(({ name, options, slider }) => {
      if (!slider) return menu(name, options, 0, () => this.choose());
      const input = make("input", "", { type: "range", max: options.length - 1, ariaLabel: name, oninput: () => this.choose(true) });
      const style = `min-width: ${Math.max(...options.map((text) => text.length))}ch`;
      return make("label", "cl-slider", {}, name, input, make("b", "", { style }));
    }));
    this.inputs = [...this.element.querySelectorAll("select, input")];
  }

  label() {
    this.controls.forEach(({ options, slider }, i) => {
      if (slider) this.inputs[i].nextSibling.textContent = this.inputs[i].ariaValueText = options[this.inputs[i].value];
    });
  }

  // Moves the first slider by a notch. It stays at its end, and where Python is needed but absent.
  slide(direction) {
    const input = this.inputs.find((_, i) => this.controls[i].slider), before = input?.value;
    if (!input) return false;
    input.stepUp(direction);
    if (input.value !== before) this.choose();
    return input.value !== before;
  }

  choose(dragged) {
    this.label();
    // The first step looks the same for every value, so a slider goes to the result.
    if (dragged && this.player.step === 0) this.player.wanted = Infinity;
    this.queue = this.queue.filter((request) => !request.choice);
    const run = !this.player.board && this.runs.get(String(this.chosen));
    run ? this.player.start(run) : this.ask({ choice: true });
  }

  // One request at a time, and of the choices only the newest, so that Python never falls behind.
  async ask(request) {
    if (!this.line?.()) return this.giveUp();
    this.queue.push({ ...request, chosen: this.chosen });
    if (this.busy) return;
    this.busy = true;
    const slow = setInterval(() => (this.line() ? (this.note.textContent = "Waiting for Python…") : this.giveUp(slow)), 700);
    while (this.queue.length && this.line()) {
      const data = await unpack(await this.line()(this.queue.shift()));
      this.learn(data);
      const wanted = !this.player.board && this.runs.get(String(this.chosen));
      this.player.start(wanted || Object.values(data.runs)[0]);
    }
    clearInterval(slow);
    this.busy = false;
    this.note.textContent = "";
  }

  giveUp(timer) {
    clearInterval(timer);
    Object.assign(this, { busy: false, queue: [], chosen: this.player.run.key.split(",") });
    this.note.textContent = "Changing this needs Python: run the cell again.";
    this.player.draw();
  }
}
