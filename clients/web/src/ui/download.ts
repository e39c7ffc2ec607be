/** Has the browser save bytes as a file. */
export function saveFile(name: string, type: string, parts: Uint8Array[]) {
  const anchor = document.createElement("a");
  const copies = parts.map((part) => part.slice());
  anchor.href = URL.createObjectURL(new Blob(copies, { type }));
  anchor.download = name;
  anchor.click();
  URL.revokeObjectURL(anchor.href);
}
