// Notices that a page uses something whose answers take their time, and cannot be traced to an action.
import { wrap, wrapAccessor, wrapNew } from './wrap.js';

const OF_NAVIGATOR =
  'bluetooth credentials geolocation gpu hid locks mediaCapabilities mediaDevices permissions serial serviceWorker usb wakeLock xr';
const CLASSES =
  'AudioContext OfflineAudioContext PaymentRequest RTCPeerConnection SpeechSynthesisUtterance WebSocketStream WebTransport';

/** @returns {[owner: object | undefined, names: string][]} */
function methods() {
  return [
    [AbortSignal, 'timeout'],
    [window.Atomics, 'waitAsync'],
    [Document.prototype, 'startViewTransition exitFullscreen'],
    [Element.prototype, 'requestFullscreen requestPointerLock'],
    [History.prototype, 'back forward go'],
    [HTMLMediaElement.prototype, 'load play'],
    [Navigator.prototype, 'getBattery share'],
    [window.Notification, 'requestPermission'],
    [Reflect.get(window, 'Navigation')?.prototype, 'back forward traverseTo'],
    [window, 'showDirectoryPicker showOpenFilePicker showSaveFilePicker'],
  ];
}

let isUsed = false;

export function usesUnfollowed() {
  return isUsed;
}

/** @type {(call: (args: any[]) => any, args: any[]) => any} */
function noteUse(call, args) {
  isUsed = true;
  return call(args);
}

export function watchUnfollowed() {
  for (const name of OF_NAVIGATOR.split(' ')) wrapAccessor(Navigator.prototype, name, 'get', noteUse);
  for (const name of CLASSES.split(' ')) wrapNew(name, noteUse);
  for (const [owner, names] of methods()) for (const name of names.split(' ')) wrap(owner, name, noteUse);
}
