// The bytes of what was gzipped and written in base64.
async function unpack(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const parts = []; // Through a `Response`, Firefox would log a fault that the page handles.
  await stream.pipeTo(new WritableStream({ write: (part) => void parts.push(part) }));
  return new Blob(parts).arrayBuffer();
}

async function unpackJson(text) {
  return JSON.parse(new TextDecoder().decode(await unpack(text)));
}
