// Draws markers, fast enough for thousands of them in one frame.

const CROWD = 1000;

// Stamping a ready-made marker is several times faster than filling a path for each point.
const stamps = new Map();
function stamp(outline, radius, paint, rim, style, zoom) {
  const half = Math.ceil((1.5 * radius + 2) * zoom);
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * half, height: 2 * half });
  const pen = canvas.getContext("2d");
  pen.setTransform(zoom, 0, 0, zoom, half, half);
  for (const [x, y] of outline) pen.lineTo(x * radius, y * radius);
  pen.closePath();
  Object.assign(pen, { fillStyle: paint, lineJoin: "round" });
  Object.assign(pen, style === "hollow" ? { strokeStyle: paint, lineWidth: 2 } : { strokeStyle: rim, lineWidth: 1.5 });
  if (style !== "hollow") pen.fill();
  if (style !== "solid") pen.stroke();
  return canvas;
}

function litPixels(marker) {
  const side = marker.width, { data } = marker.getContext("2d").getImageData(0, 0, side, side);
  return Array.from({ length: side * side }, (_, i) => {
    const [red, green, blue, alpha] = data.subarray(4 * i, 4 * i + 4);
    return { x: i % side, y: Math.floor(i / side), red, green, blue, alpha };
  }).filter(({ alpha }) => alpha);
}

function canvasOf(rgba, width) {
  const pixels = new ImageData(rgba, width), canvas = new OffscreenCanvas(width, pixels.height);
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

// Stands in for a pen, whose drawImage costs far more than a small marker's few pixels.
class Layer {
  constructor({ width, height }) {
    Object.assign(this, { width, height, globalAlpha: 1, data: new Uint8ClampedArray(4 * width * height) });
  }

  drawImage(marker, left, top) {
    const { data, width, height, globalAlpha } = this;
    for (const { x, y, red, green, blue, alpha } of (marker.lit ??= litPixels(marker))) {
      if (!globalAlpha || left + x < 0 || left + x >= width || top + y < 0 || top + y >= height) continue;
      const at = 4 * ((top + y) * width + left + x), over = alpha * globalAlpha;
      const total = over + data[at + 3] * (1 - over / 255), share = over / total;
      data[at] += share * (red - data[at]);
      data[at + 1] += share * (green - data[at + 1]);
      data[at + 2] += share * (blue - data[at + 2]);
      data[at + 3] = total;
    }
  }
}

function paintPoints(pen, { count, xy, colour, shape, size, opacity, style, alpha = 1 }, palette, { shapes }) {
  const zoom = pen.getTransform().a;
  const family = [zoom, style, palette[0]].join();
  if (stamps.size > 60) stamps.clear();
  if (!stamps.has(family)) stamps.set(family, new Map());
  const ready = stamps.get(family);
  const target = count > CROWD ? new Layer(pen.canvas) : pen;
  pen.resetTransform();
  for (let i = 0; i < count; i++) {
    const key = 1024 * Math.round(4 * size(i)) + 32 * shape(i) + colour(i);
    if (!ready.has(key)) {
      ready.set(key, stamp(shapes[shape(i)], size(i), palette[colour(i)], palette.at(INK), style, zoom));
    }
    const image = ready.get(key), half = image.width / 2;
    target.globalAlpha = alpha * Math.min(1, opacity(i));
    target.drawImage(image, Math.round(zoom * xy(2 * i)) - half, Math.round(zoom * xy(2 * i + 1)) - half);
  }
  if (target !== pen) pen.drawImage(canvasOf(target.data, target.width), 0, 0);
}
