// Copies what an origin has stored, for the fresh states that start where `initial` ended.
import { wrap } from '../watcher/wrap.js';

/** @import { Api } from './messages.js' */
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

/** @type {Set<string>} */
const leftOut = new Set();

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
  if (type === 'RegExp') return { type, value: [value.source, value.flags] };
  if (type === 'CryptoKey' && value.extractable) {
    const key = await crypto.subtle.exportKey('jwk', value);
    return { type, value: await pack([key, { ...value.algorithm }, value.usages]) };
  }
  leftOut.add(type);
  return { type: 'Plain', value: null };
}

/**
 * @param {Packed} packed
 * @returns {Promise<any>}
 */
async function unpack({ type, value, mime, name }) {
  if (type === 'Plain') return value;
  if (type === 'Undefined') return undefined;
  if (type === 'Number') return Number(value);
  if (type === 'BigInt') return BigInt(value);
  if (type === 'Date') return new Date(Number(value));
  if (type === 'RegExp') return new RegExp(value[0], value[1]);
  if (type === 'CryptoKey') {
    const [key, algorithm, usages] = await unpack(value);
    return crypto.subtle.importKey('jwk', key, algorithm, true, usages);
  }
  if (/^(Array|Set|Map|Object)$/.test(type)) {
    const parts = await Promise.all(value.map(unpack));
    if (type === 'Object') return Object.fromEntries(parts);
    return type === 'Array' ? parts : type === 'Set' ? new Set(parts) : new Map(parts);
  }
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

/** @type {Api['saveStorage']} */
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
  return { json: Object.values(copy).some((part) => part.length) ? JSON.stringify(copy) : null, leftOut: [...leftOut] };
}

/** @type {Api['restoreStorage']} */
export async function restoreStorage({ json }) {
  /** @type {StorageCopy} */
  const { local, session, databases } = JSON.parse(json);
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
  for (const { name, version, stores } of databases) {
    // A transaction does not wait for anything but its own requests.
    const records = await Promise.all(stores.map(({ keys, values }) => Promise.all([unpack(keys), unpack(values)])));
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const [number, { name, keyPath, autoIncrement, indexes }] of stores.entries()) {
        const [keys, values] = records[number];
        const store = opening.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        const ownKeys = keyPath === null ? keys : [];
        for (const [at, value] of values.entries()) store.put(value, ownKeys[at]);
      }
    };
    (await resultOf(opening)).close();
  }
}

/** @type {Api['keepKeysExtractable']} */
export function keepKeysExtractable() {
  const owner = window.SubtleCrypto?.prototype;
  for (const [name, at] of Object.entries(owner ? { generateKey: 1, importKey: 3, deriveKey: 3, unwrapKey: 5 } : {})) {
    wrap(owner, name, (call, args) => {
      // The stuff that keys are derived from can never be taken out.
      const isMaterial = name === 'importKey' && /PBKDF2|HKDF/i.test(args[2]?.name ?? args[2]);
      return call(isMaterial || args.length <= at ? args : args.with(at, true));
    });
  }
}
