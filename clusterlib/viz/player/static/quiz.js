// Takes a student's prediction, by mouse or keyboard, and shows the verdict that Python prepared.

class Quiz {
  constructor(player) {
    this.player = player;
    this.prompt = make("strong", "cl-prompt");
    this.choices = make("span", "cl-choices");
    this.verdict = make("p", "cl-verdict", { role: "status" });
    this.element = make("div", "cl-quiz", {}, make("div", "cl-ask", {}, this.prompt, this.choices), this.verdict);
    player.picture.addEventListener("click", (event) => this.click(event));
  }

  ask(question) {
    const hadFocus = this.choices.contains(document.activeElement);
    Object.assign(this, { question, picked: [] });
    write(this.prompt, question?.prompt ?? (this.player.step < this.player.last ? "Step on with › or →." : "That was the last step."));
    this.choices.replaceChildren(...(question?.names ?? []).map((textContent, choice) =>
      make("button", "", { textContent, ariaPressed: "false", onclick: () => this.pick(choice) })));
    this.say();
    this.player.picture.classList.toggle("cl-asking", Boolean(question));
    if (hadFocus) (this.choices.firstChild ?? this.player.root).focus({ preventScroll: true });
  }

  get rings() {
    return this.picked.flatMap((choice) => this.question.spots[choice]);
  }

  click(event) {
    const canvas = this.player.picture.querySelector("canvas");
    if (!this.question || event.target !== canvas) return;
    const [x, y] = onSheet(event, canvas);
    const gaps = this.question.spots.map((spots) => Math.min(...spots.map(([a, b]) => Math.hypot(a - x, b - y))));
    if (Math.min(...gaps) < 45) this.pick(gaps.indexOf(Math.min(...gaps)));
  }

  pick(choice) {
    const { picks, verdicts } = this.question;
    const before = this.picked.length === picks ? [] : this.picked;
    this.picked = before.includes(choice) ? before.filter((other) => other !== choice) : [...before, choice];
    [...this.choices.children].forEach((button, place) => (button.ariaPressed = this.picked.includes(place)));
    const [right, why] = verdicts[this.picked.toSorted((a, b) => a - b)] ?? [];
    if (right) this.player.advance(1);
    this.player.draw();
    this.say(right, right && why && this.question ? `Last question: ${why}` : why);
  }

  say(right, why) {
    write(this.verdict, why ? `${right ? "✓" : "✗"} ${why}` : "");
    this.verdict.dataset.right = right ?? "";
  }
}
