// What the report and the frames in which it draws pages say to each other.

/**
 * What a node shows that its markup does not say. abt-replay knows the members that hold text or an address.
 * @typedef {object} NodeState
 * @property {string} [value]
 * @property {boolean} [checked]
 * @property {boolean} [mixed]
 * @property {string} [chosen] The indexes of a list's chosen options, with commas between them.
 * @property {string} [files] Their names, with slashes between them.
 * @property {string} [source] The address of its picture or style sheet. In a saved replay, `abt:` and an asset's key.
 * @property {string} [picture] A data URL.
 * @property {string} [painted] The text in that picture.
 * @property {number[]} [sheets]
 * @property {boolean} [isOff] A style sheet that does not apply.
 * @property {string} [frame] Names the document inside it.
 * @property {'modal' | 'popover'} [layer]
 * @property {boolean} [isUndefined]
 * @property {boolean} [hasRoot]
 * @property {number} [width]
 * @property {number} [height]
 * @property {number} [left]
 * @property {number} [top]
 * @property {string} [address] This and the rest are the document's.
 * @property {string} [base]
 * @property {string} [title]
 * @property {boolean} [hasScrollbar]
 * @property {boolean} [isQuirky]
 * @property {boolean} [isDark]
 * @property {number} [focus]
 * @property {number} [hover]
 * @property {number} [target]
 */

/**
 * Its number, name, attributes, children and state. A child is a text or the number of a node. The document has the number 0.
 * @typedef {[number, string, Record<string, string>, (string | number)[], NodeState]} CopiedNode
 */

/** @typedef {{ type: string, text?: string, base64?: string }} Asset */

/**
 * A document at one moment.
 * @typedef {object} Scene
 * @property {Map<number, CopiedNode>} nodes
 * @property {number[]} control
 * @property {Map<string, Scene>} frames
 */

/**
 * @typedef {object} View
 * @property {Scene} scene
 * @property {Scene} [other] The same document on the other side of the row. What it lacks is marked.
 * @property {Record<string, Asset>} assets By their keys.
 * @property {string[]} candidates Names whose controls are outlined.
 */

/** @typedef {{ key: string } | { pointed: string | null, isChosen: boolean } | { isReady: true } | { isDrawn: true }} News */

export {};
