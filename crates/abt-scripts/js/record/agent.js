// The agent of this document, whose recognizer and widgets the recorder uses as they are.

/** @type {typeof import('../agent/shared.js')} */
export const agent = Reflect.get(window, Symbol.for('abt.agent')).shared;
