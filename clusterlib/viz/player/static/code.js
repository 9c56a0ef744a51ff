// The generator's source, with the lines that made this step lit and their values beside them.

const KEYWORDS = "and as break continue def elif else for from if in is lambda not or raise return while with yield True False None";
const TOKENS = new RegExp(`(#.*|"[^"]*"|'[^']*'|\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b)`);

function coloured(text) {
  const kind = (token) => ({ "#": "cl-comment", '"': "cl-string", "'": "cl-string" })[token[0]] ?? "cl-keyword";
  return text.split(TOKENS).map((token, i) => (i % 2 ? make("span", kind(token), {}, token) : token));
}

class CodePane {
  constructor() {
    this.lines = make("div", "cl-lines", { role: "region", ariaLabel: "The code of this step" });
    this.element = make("div", "cl-code", { hidden: true }, this.lines);
  }

  show(data, code) {
    this.element.hidden = !code;
    if (!code) return;
    const source = data.texts[code.source], { line: paused, ran = [], values = {} } = code;
    if (source !== this.source) this.list((this.source = source));
    source.forEach(([line], place) => {
      const row = this.lines.children[place];
      row.className = `cl-line ${line === paused ? "cl-paused" : ran.includes(line) ? "cl-ran" : ""}`;
      write(row.lastChild, values[line] ?? "");
    });
    requestAnimationFrame(() => this.scrollToStep());
  }

  list(source) {
    const columns = Math.max(56, ...source.slice(1).map(([, text]) => text.length)); // a signature may wrap
    this.element.style.setProperty("--cl-columns", Math.min(columns, 76));
    this.element.style.setProperty("--cl-rows", source.length);
    this.lines.replaceChildren(...source.map(([, text]) => {
      const style = `--cl-indent: ${text.length - text.trimStart().length}ch`;
      return make("div", "", { style }, make("span", "cl-text", {}, ...coloured(text.trim() || " ")), make("span", "cl-values", {}, ""));
    }));
  }

  scrollToStep() {
    const { lines } = this, row = lines.querySelector(".cl-paused");
    if (!row) return;
    const above = row.offsetTop - lines.scrollTop;
    const inView = above > 0.25 * lines.clientHeight && above + row.offsetHeight < lines.clientHeight;
    if (!inView) lines.scrollTop = row.offsetTop + row.offsetHeight - 0.8 * lines.clientHeight;
  }
}
