// Copies what an origin has stored, for the fresh states that start where `initial` ended.

/** @typedef {{ type: string, value: any, mime?: string, name?: string }} Packed */
/** @typedef {{ name: string, keyPath: string | string[], unique: boolean, multiEntry: boolean }} IndexCopy */
/**
 * @typedef {object} StoreCopy
 * @property {string} name
 * @property {string | string[] | null} keyPath
 * @property {boolean} autoIncrement
 * @property {IndexCopy[]} indexes
 * @property {Packed} keys
 * @property {Packed} values
 */
/** @typedef {{ name: string, version: number, stores: StoreCopy[] }} DatabaseCopy */
/** @typedef {{ local: string[][], session: string[][], databases: DatabaseCopy[] }} StorageCopy */

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * A stored value as JSON can carry it.
 * @param {any} value
 * @returns {Promise<Packed>}
 */
async function pack(value) {
  const type = Object.prototype.toString.call(value).slice(8, -1);
  const bytes = (/** @type {ArrayBufferLike} */ buffer) => [...new Uint8Array(buffer)];
  if (/^(Array|Set|Map|Object)$/.test(type)) {
    const parts = type === 'Object' ? Object.entries(value) : [...value];
    return { type, value: await Promise.all(parts.map(pack)) };
  }
  if (value instanceof Blob) {
    return {
      type: 'Blob',
      value: bytes(await value.arrayBuffer()),
      mime: value.type,
      name: Reflect.get(value, 'name'),
    };
  }
  if (type === 'ArrayBuffer') return { type, value: bytes(value) };
  if (ArrayBuffer.isView(value)) {
    return { type, value: bytes(value.buffer.slice(value.byteOffset, value.byteOffset + value.byteLength)) };
  }
  if (/^(Date|Number|BigInt|Undefined)$/.test(type)) return { type, value: String(type === 'Date' ? +value : value) };
  if (/^(String|Boolean|Null)$/.test(type)) return { type: 'Plain', value };
  throw new Error(`the application keeps a ${type} in IndexedDB, which cannot be copied`);
}

/**
 * @param {Packed} packed
 * @returns {any}
 */
function unpack({ type, value, mime, name }) {
  if (type === 'Plain') return value;
  if (type === 'Undefined') return undefined;
  if (type === 'Number') return Number(value);
  if (type === 'BigInt') return BigInt(value);
  if (type === 'Date') return new Date(Number(value));
  if (type === 'Array') return value.map(unpack);
  if (type === 'Set') return new Set(value.map(unpack));
  if (type === 'Map') return new Map(value.map(unpack));
  if (type === 'Object') return Object.fromEntries(value.map(unpack));
  const { buffer } = new Uint8Array(value);
  if (type === 'Blob') return name ? new File([buffer], name, { type: mime }) : new Blob([buffer], { type: mime });
  return type === 'ArrayBuffer' ? buffer : new (Reflect.get(window, type))(buffer);
}

/**
 * @param {IDBObjectStore} store
 * @returns {Promise<StoreCopy>}
 */
async function copyStore(store) {
  const indexes = [...store.indexNames].map((name) => {
    const { keyPath, unique, multiEntry } = store.index(name);
    return { name, keyPath, unique, multiEntry };
  });
  const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
  const { name, keyPath, autoIncrement } = store;
  return { name, keyPath, autoIncrement, indexes, keys: await pack(keys), values: await pack(values) };
}

/** @returns {Promise<string | null>} JSON text, or null if the origin has stored nothing. */
export async function saveStorage() {
  const entries = (/** @type {Storage} */ storage) =>
    Object.keys(storage).map((key) => [key, storage.getItem(key) ?? '']);
  /** @type {StorageCopy} */
  const copy = { local: entries(localStorage), session: entries(sessionStorage), databases: [] };
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const stores = [...database.objectStoreNames].map((store) => database.transaction(store).objectStore(store));
    copy.databases.push({ name, version: database.version, stores: await Promise.all(stores.map(copyStore)) });
    database.close();
  }
  return Object.values(copy).some((part) => part.length) ? JSON.stringify(copy) : null;
}

/** @param {string} json */
export async function restoreStorage(json) {
  /** @type {StorageCopy} */
  const { local, session, databases } = JSON.parse(json);
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name, keyPath, autoIncrement, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        const ownKeys = keyPath === null ? unpack(keys) : [];
        for (const [at, value] of unpack(values).entries()) store.put(value, ownKeys[at]);
      }
    };
    (await resultOf(opening)).close();
  }
}
