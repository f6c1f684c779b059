// Asking the server for something other than a scene. A refusal is thrown, with its sentence.
export async function ask(service, request) {
  const options = { method: "POST", body: JSON.stringify(request) };
  const response = await fetch(new URL(`services/${service}`, import.meta.url), options).catch(() => {
    throw new Error("The server is not answering.");
  });
  if (!response.ok || response.headers.has("basins-refused")) throw new Error(await response.text());
  return response;
}

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
