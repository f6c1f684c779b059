// The visitor's own files, kept in their browser so that a reload or another lesson finds them.
const files = new Map();

function stored(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("basins");
    opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "setting" });
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", mode);
      const request = use(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => []); // where storage is refused, files last as long as the page
}

let loading;

export const shelf = {
  load: () =>
    (loading ??= stored("readonly", (store) => store.getAll()).then((all) => {
      for (const file of all) files.set(file.setting, file);
    })),
  get: (setting) => files.get(setting),
  put(file) {
    files.set(file.setting, file);
    return stored("readwrite", (store) => store.put(file));
  },
  forget(setting) {
    files.delete(setting);
    return stored("readwrite", (store) => store.delete(setting));
  },
};

// A chosen file in the form that the server takes.
export function packed(setting, file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ setting, name: file.name, content: reader.result.split(",").at(-1) });
    reader.onerror = () => reject(new Error(`${file.name} could not be opened.`));
    reader.readAsDataURL(file);
  });
}
