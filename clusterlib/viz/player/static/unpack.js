// Reads what payload.py has packed.

function inflated(packed) {
  const letters = atob(packed), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < letters.length; i++) bytes[i] = letters.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate")));
}

async function unpack(packed) {
  const bytes = new Uint8Array(await inflated(packed).arrayBuffer()), lineEnd = bytes.indexOf(10);
  const data = JSON.parse(new TextDecoder().decode(bytes.subarray(0, lineEnd)));
  const numbers = new Int32Array(bytes.buffer.slice(lineEnd + 1));
  let end = 0;
  data.arrays = data.arrays.map((length) => numbers.subarray(end, (end += length)));
  for (const mark of data.marks) {
    // Each numeric field becomes a function of the item's index.
    mark.count = data.arrays[mark.xy[0]].length / 2;
    for (const name in data.precision) {
      const value = mark[name], precision = data.precision[name];
      const array = Array.isArray(value) && data.arrays[value[0]];
      mark[name] = array ? (i) => array[i % array.length] / precision : () => value;
    }
  }
  return data;
}

// One of the arrays, whose bytes are of another type than whole numbers.
function arrayAs(Type, data, place) {
  const { buffer, byteOffset, byteLength } = data.arrays[place];
  return new Type(buffer, byteOffset, byteLength / Type.BYTES_PER_ELEMENT);
}
