// The canvas renderer. It draws sheets that Python has laid out, and knows no algorithm.

const FONT = 'Arial, "Liberation Sans", "Noto Sans CJK SC", "Microsoft YaHei", sans-serif';
const MOST_MOVING_LINES = 1500; // more cannot be drawn within a frame
const [PAPER, HIGHLIGHT, INK] = [-5, -3, -2];

function paletteFor(element, data) {
  const [red, green, blue] = getComputedStyle(element).color.match(/[\d.]+/g) ?? [0, 0, 0];
  return +red + +green + +blue > 384 ? data.palettes.dark : data.palettes.light;
}

function strokeWith(pen, paint, width, dashed) {
  if (!width) return;
  Object.assign(pen, { strokeStyle: paint, lineWidth: width });
  if (dashed) pen.setLineDash([3 * width, 2.5 * width]);
  pen.stroke();
}

function fillAndStroke(pen, mark, i, palette) {
  Object.assign(pen, { fillStyle: palette[mark.colour(i)], globalAlpha: (mark.alpha ?? 1) * mark.fill(i) });
  if (mark.fill(i)) pen.fill();
  pen.globalAlpha = mark.alpha ?? 1;
  strokeWith(pen, palette[mark.colour(i)], mark.width(i), mark.dashed);
}

const painters = {
  Points: paintPoints,
  Segments(pen, { count, xy, colour, width, opacity, dashed, alpha }, palette) {
    const stride = alpha === undefined ? 1 : Math.ceil(count / 2 / MOST_MOVING_LINES);
    for (let i = 0; i < count / 2; i += stride) {
      if (!opacity(i)) continue;
      pen.beginPath();
      pen.moveTo(xy(4 * i), xy(4 * i + 1));
      pen.lineTo(xy(4 * i + 2), xy(4 * i + 3));
      pen.globalAlpha = (alpha ?? 1) * Math.min(1, opacity(i));
      strokeWith(pen, palette[colour(i)], width(i), dashed);
    }
  },
  Curve(pen, mark, palette) {
    pen.beginPath();
    for (let i = 0; i < mark.count; i++) pen.lineTo(mark.xy(2 * i), mark.xy(2 * i + 1));
    if (mark.fill(0)) pen.closePath();
    fillAndStroke(pen, mark, 0, palette);
  },
  Boxes(pen, mark, palette) {
    for (let i = 0; i < mark.count / 2; i++) {
      const [x0, y0, x1, y1] = [0, 1, 2, 3].map((part) => mark.xy(4 * i + part));
      pen.beginPath();
      pen.rect(x0, y0, x1 - x0, y1 - y0);
      fillAndStroke(pen, mark, i, palette);
    }
  },
  Raster(pen, { xy, rgba: [place, width] }, palette, data) {
    pen.imageSmoothingEnabled = false;
    pen.drawImage(canvasOf(arrayAs(Uint8ClampedArray, data, place), width), xy(0), xy(1), xy(2) - xy(0), xy(3) - xy(1));
  },
  Text(pen, { xy, texts, colour, size, align, bold, upright, halo }, palette) {
    pen.font = `${bold ? "bold " : ""}${size(0)}px ${FONT}`;
    Object.assign(pen, { textAlign: align, textBaseline: "middle", strokeStyle: palette.at(PAPER), lineWidth: 4 });
    texts.forEach((text, i) => {
      pen.save();
      pen.translate(xy(2 * i), xy(2 * i + 1));
      if (upright) pen.rotate(-Math.PI / 2);
      if (halo) pen.strokeText(text, 0, 1);
      pen.fillStyle = palette[colour(i)];
      pen.fillText(text, 0, 1);
      pen.restore();
    });
  },
};

// Rings the objects that are pointed at, or frames their rows in a matrix.
function lightUp(pen, data, { objects, area: [left, , right] }, lit, palette) {
  const places = data.arrays[objects.xy[0]];
  pen.beginPath();
  for (const i of lit.filter((i) => 2 * i < places.length)) {
    const [x, y] = [0, 1].map((side) => places[2 * i + side] / data.precision.xy);
    if (objects.band) pen.rect(left, y - objects.band / 2, right - left, objects.band);
    else pen.roundRect(x - 11, y - 11, 22, 22, 11);
  }
  strokeWith(pen, palette.at(PAPER), 5);
  strokeWith(pen, palette.at(INK), 2);
}

// `rings` are spots that the student has picked, and `lit` the objects that are pointed at.
function drawSheet(canvas, data, index, palette, { rings = [], lit = [], motion, sharpness = devicePixelRatio }) {
  const sheet = data.sheets[index];
  const [width, height] = sheet.size;
  const pixels = Math.round(sharpness * (canvas.getBoundingClientRect().width || width));
  const state = [index, pixels, palette[0], rings, "/", sheet.objects && lit].join();
  if (!motion && canvas.drawn?.data === data && canvas.drawn.state === state) return;
  canvas.drawn = motion ? null : { data, state };
  const zoom = pixels / width;
  if (canvas.width !== pixels || canvas.height !== Math.round(zoom * height)) {
    Object.assign(canvas, { width: pixels, height: Math.round(zoom * height) });
  }
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(zoom, zoom);
  Object.assign(pen, { lineCap: "round", lineJoin: "round" });
  const still = (place) => data.marks[place], now = motion?.mark ?? still;
  const paint = (mark) => {
    if (mark.alpha < 0.02) return;
    pen.save();
    pen.globalAlpha = mark.alpha ?? 1;
    painters[mark.kind](pen, mark, palette, data);
    pen.restore();
  };
  // Whole pixels keep clipping cheap.
  const [left, top, right, bottom] = sheet.area.map((edge) => Math.round(zoom * edge) / zoom);
  pen.save();
  pen.rect(left, top, right - left, bottom - top);
  pen.clip();
  [...(motion?.ghosts ?? []), ...sheet.inside.map(now)].forEach(paint);
  pen.restore();
  [...sheet.surround.map(still), ...sheet.words.map(now)].forEach(paint);
  if (sheet.objects && lit.length) lightUp(pen, data, sheet, lit, palette);
  for (const [x, y] of rings) {
    pen.beginPath();
    pen.arc(x, y, 13, 0, 2 * Math.PI);
    strokeWith(pen, palette.at(HIGHLIGHT), 2.5);
  }
}

const sheetSizes = (data, scene) => scene.rows.map((row) => row.map((index) => data.sheets[index].size));

function sceneSize(data, scene) {
  const sizes = sheetSizes(data, scene), widths = sizes.map((row) => row.reduce((sum, [width]) => sum + width, 0));
  return [Math.max(1, ...widths), sizes.reduce((sum, row) => sum + row[0][1], 0)];
}

// Gives `holder` one canvas for each sheet of the scene, and draws them.
function drawScene(holder, data, scene, { rings, moving, ...options } = {}) {
  const sizes = sheetSizes(data, scene);
  if (holder.dataset.sizes !== JSON.stringify(sizes)) {
    holder.dataset.sizes = JSON.stringify(sizes);
    // A refused choice has no picture. Its room is kept, so that the controls stay under the hand.
    holder.style.minHeight = sizes.length ? "" : `${holder.offsetHeight}px`;
    const [sceneWidth, sceneHeight] = sceneSize(data, scene);
    holder.style.setProperty("--cl-w", sceneWidth);
    holder.style.setProperty("--cl-h", sceneHeight);
    holder.replaceChildren(...sizes.map((row) => make("div", "cl-row", {}, ...row.map(([width, height], column) =>
      make("canvas", "", { role: "img", style: `--cl-own: ${width}; --cl-column: ${column}; aspect-ratio: ${width} / ${height}` })))));
  }
  const palette = paletteFor(holder, data);
  holder.closest(".cl-player").classList.toggle("cl-dark", palette === data.palettes.dark);
  const canvases = holder.querySelectorAll("canvas");
  // Where a narrow screen rewraps them, panels with no title of their own stay with the one above.
  const titles = (row) => new Set(row.map((index) => data.sheets[index].title));
  const byColumn = scene.rows.length > 1 && scene.rows.slice(1).every((row) => row.length > 1 && titles(row).size === 1);
  holder.classList.toggle("cl-by-column", byColumn);
  scene.rows.flat().forEach((index, place) => {
    canvases[place].ariaLabel = data.sheets[index].title || scene.caption;
    const way = moving?.motions[place], motion = way && inMotion(data, way, moving.backwards, moving.share);
    drawSheet(canvases[place], data, index, palette, { ...options, motion, rings: place ? [] : rings });
  });
}
