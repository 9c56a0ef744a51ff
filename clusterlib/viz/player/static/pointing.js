// Hover or tap an object: a card gives its name and values, and it lights up in every panel.

const REACH = 16; // pixels

// Where an event is on a canvas, in its sheet's pixels.
function onSheet(event, canvas) {
  const box = canvas.getBoundingClientRect(), unit = box.width / canvas.style.getPropertyValue("--cl-own");
  return [(event.clientX - box.left) / unit, (event.clientY - box.top) / unit];
}

function valueIn(data, column, i) {
  if (!Array.isArray(column)) return data.texts[column][i];
  const value = arrayAs(Float32Array, data, column[0])[i];
  const digits = Math.abs(value) < 1e4 ? 4 : 7;
  return Number.isNaN(value) ? "none" : value?.toLocaleString("en", { maximumSignificantDigits: digits, useGrouping: digits > 4 });
}

class Pointer {
  constructor(player) {
    Object.assign(this, { player, lit: [], card: make("div", "cl-card", { hidden: true, role: "tooltip" }) });
    for (const name of ["pointermove", "pointerdown"]) player.picture.addEventListener(name, (event) => this.point(event));
    player.picture.addEventListener("pointerleave", (event) => event.pointerType === "touch" || this.light([]));
  }

  get sheets() {
    return this.player.scene.rows.flat().map((index) => this.player.data.sheets[index]);
  }

  point(event) {
    const sheet = this.sheets[[...this.player.picture.querySelectorAll("canvas")].indexOf(event.target)];
    this.pointedAt = sheet?.objects;
    this.light(sheet?.objects ? this.objectsAt(sheet, ...onSheet(event, event.target)) : []);
    if (!this.lit.length) return;
    const { root } = this.player, box = root.getBoundingClientRect(), unit = box.width / root.offsetWidth;
    const [x, y] = [(event.clientX - box.left) / unit, (event.clientY - box.top) / unit];
    const { offsetWidth: width, offsetHeight: height } = this.card;
    const left = x + 18 + width < root.offsetWidth ? x + 18 : Math.max(0, x - 18 - width);
    Object.assign(this.card.style, { left: `${left}px`, top: `${y > height + 14 ? y - height - 14 : y + 18}px` });
  }

  // The nearest object, or all those in a row of a matrix.
  objectsAt({ objects: { xy, band }, area: [left, , right] }, x, y) {
    const places = this.player.data.arrays[xy[0]], unit = this.player.data.precision.xy;
    const gaps = Array.from({ length: places.length / 2 }, (_, i) =>
      Math.hypot(band ? 0 : places[2 * i] / unit - x, places[2 * i + 1] / unit - y));
    const least = gaps.reduce((a, b) => Math.min(a, b), Infinity);
    if (band ? least > band / 2 + 1 || x < left || x > right : least > REACH) return [];
    return gaps.flatMap((gap, i) => (gap === least ? [i] : []));
  }

  light(objects) {
    if (String(objects) === String(this.lit)) return;
    this.lit = objects;
    this.describe();
    this.player.draw();
  }

  describe() {
    const { lit } = this, { data, scene } = this.player;
    const objects = this.sheets.map((sheet) => sheet.objects).filter(Boolean);
    this.card.hidden = !lit.length || !objects.length;
    if (this.card.hidden) return;
    // Figures that stand side by side may show different objects.
    const own = this.pointedAt?.names != null || this.pointedAt?.values?.length ? this.pointedAt : null;
    const { names, values = [] } = own ?? objects.find(({ values }) => values?.length) ?? objects.find(({ band }) => !band) ?? {};
    const listed = lit.slice(0, 6).map((i) => (names == null ? `#${i}` : valueIn(data, names, i))).join(", ");
    const facts = lit.length > 1 ? [] : [...scene.values, ...values].map(([name, column]) => [name, valueIn(data, column, lit[0])]);
    const labels = new Set(lit.map((i) => data.arrays[scene.labels?.[0]]?.[i]));
    const [label] = labels;
    if (labels.size === 1 && label !== undefined) facts.unshift(["cluster", label < 0 ? "none" : label]);
    const title = make("b", "", {}, listed + (lit.length > 6 ? ` and ${lit.length - 6} more` : ""));
    this.card.replaceChildren(title, ...facts.flat().map((text) => make("span", "", {}, text)));
  }
}
