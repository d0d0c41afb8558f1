// Forms, links, readability, head information and markup that is out of date.
import { fold } from '../dom/text.js';
import { idOf } from './ids.js';
import { describe, finding, labelOf, ownText } from './names.js';
import { allElements, childrenAcrossFrames, queryAll, styleOf } from './tree.js';
import { isRendered, isVisible } from './visibility.js';

/** @import { Api, Finding } from './messages.js' */
/** @import { AnyElement } from './tree.js' */

const BUTTONS = 'button, [role=button], input:is([type=submit], [type=button], [type=image])';
const FIELDS = 'select, textarea, input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image])';
const VAGUE = /^(click( here)?|here|(this )?link|this( page)?|more|read more|more info|learn more|go|tap here)$/i;
const OLD_ELEMENTS = 'acronym, applet, basefont, big, blink, center, dir, font, frameset, marquee, nobr, strike, tt';
const OLD_ATTRIBUTES = [
  'align',
  'alink',
  'background',
  'bgcolor',
  'cellpadding',
  'cellspacing',
  'hspace',
  'nowrap',
  'valign',
  'vlink',
  'vspace',
];
const SMALLEST_TEXT = 10;
const LONGEST_SENTENCE = 60;
/** On Flesch's scale, below 30 is text for graduates. */
const HARDEST_READING = 20;

/** @type {Api['formFindings']} */
export function formFindings() {
  const unlabelled = queryAll(FIELDS).filter((field) => {
    const isSearch = field.type === 'search' || field.closest('search, [role=search]');
    return (
      !labelOf(field) &&
      !fold(field.title) &&
      !(isSearch && field.placeholder) &&
      isVisible(field) &&
      !field.closest('[aria-hidden=true]')
    );
  });
  const unsubmittable = queryAll('form').filter((form) => {
    const inside = allElements(form).concat(
      queryAll('[form]').filter((each) => each.form === /** @type {Element} */ (form)),
    );
    // Enter sends a form that has a single line to type in.
    const typed = inside.filter(
      (each) =>
        each.matches(FIELDS) && !each.matches('select, [type=checkbox], [type=radio], [type=range]') && isVisible(each),
    );
    const needsButton = typed.length > 1 || typed.some((field) => field.localName === 'textarea');
    const dialog = form.closest('dialog, [role=dialog]');
    return (
      needsButton &&
      !inside.some((each) => each.matches(`${BUTTONS}, a[onclick], a[href^="javascript:"]`)) &&
      !dialog?.querySelector(BUTTONS)
    );
  });
  return [
    ...unlabelled.map((field) =>
      finding(
        'no label',
        field,
        field.placeholder
          ? 'It has only a placeholder, which goes as soon as one types.'
          : 'No label says what it is for.',
      ),
    ),
    ...unsubmittable.map((form) => finding('no submit button', form, 'It has no button that sends it.')),
  ];
}

/** @type {Api['readLinks']} */
export function readLinks() {
  const links = queryAll('a[href]').filter((link) => link.namespaceURI === document.documentElement.namespaceURI);
  /** @type {Finding[]} */
  const findings = [];
  for (const link of links.filter(isRendered)) {
    const name = labelOf(link) || fold(link.title) || fold(ownText(link));
    if (VAGUE.test(name.replace(/[^\p{L}\s]/gu, '').trim()) && !link.hasAttribute('aria-describedby')) {
      findings.push(finding('vague link', link, 'Its text does not say where it leads.'));
    }
    if (leadsNowhere(link)) findings.push(finding('broken link', link, `The page has no place named ${link.hash}.`));
  }
  /** @param {AnyElement} link */
  const hasSideEffects = (link) =>
    link.matches('[data-method], [data-turbo-method], [data-confirm], [onclick*=confirm], [role=button]');
  const described = links.map((link) => ({
    id: idOf(link),
    name: describe(link),
    address: link.href ?? '',
    hasSideEffects: hasSideEffects(link),
  }));
  return { findings, links: described };
}

/**
 * A link to a part of this page that is not there. Applications also keep routes and tabs after the `#`.
 * @param {AnyElement} link
 */
function leadsNowhere(link) {
  const name = /^#([\p{L}][\p{L}\p{N}_.:-]*)$/u.exec(link.getAttribute('href') ?? '')?.[1];
  const isScripted = link
    .getAttributeNames()
    .some((attribute) => /^(on|data-|aria-(controls|expanded)|role$)/.test(attribute));
  if (!name || name === 'top' || isScripted) return false;
  return !link.ownerDocument.getElementById(name) && !link.ownerDocument.getElementsByName(name).length;
}

/** @type {Api['readabilityFindings']} */
export function readabilityFindings() {
  const findings = [];
  for (const element of allElements()) {
    const text = childrenAcrossFrames(element)
      .map((child) => (child.nodeType === Node.TEXT_NODE ? child.textContent : ''))
      .join('');
    const size = parseFloat(styleOf(element).fontSize);
    if (
      size >= 2 &&
      size < SMALLEST_TEXT &&
      /\p{L}{3}/u.test(text) &&
      !element.closest('svg, sub, sup') &&
      isVisible(element)
    ) {
      findings.push(
        finding(
          'tiny text',
          element,
          `Its letters are ${Math.round(size * 10) / 10} pixels high; ${SMALLEST_TEXT} is the least that reads well.`,
        ),
      );
    }
  }
  for (const paragraph of queryAll('p').filter(isVisible)) {
    // What follows the last full stop is a list or a label, and no sentence.
    const prose = /^.*[.!?。](?=["”)]?(\s|$))/s.exec(paragraph.innerText)?.[0] ?? '';
    const sentences = prose
      .split(/[.!?:;。]["”)]?\s|\n/)
      .map((sentence) => sentence.match(/\p{L}[\p{L}'’]*/gu) ?? [])
      .filter((words) => words.length);
    // A list with commas is no sentence to follow.
    if (prose.split(',').length > sentences.flat().length / 3) continue;
    const longest = Math.max(0, ...sentences.map((words) => words.length));
    const isEnglish = /^en\b/i.test(paragraph.closest('[lang]')?.getAttribute('lang') ?? '');
    if (longest > LONGEST_SENTENCE) {
      findings.push(finding('hard to read', paragraph, `It has a sentence of ${longest} words.`));
    } else if (isEnglish && sentences.flat().length >= 60 && readingEase(sentences) < HARDEST_READING) {
      findings.push(
        finding(
          'hard to read',
          paragraph,
          `Its words and sentences are long: its Flesch reading ease is ${Math.round(readingEase(sentences))}, and plain English has 60.`,
        ),
      );
    }
  }
  return findings;
}

/** @param {string[][]} sentences */
export function readingEase(sentences) {
  const words = sentences.flat();
  /** @param {string} word */
  const syllablesOf = (word) =>
    word
      .toLowerCase()
      .replace(/(?<=[^aeiouyltd])(es|ed|e)$/, '')
      .match(/[aeiouy]+/g)?.length ?? 1;
  const syllables = words.reduce((sum, word) => sum + syllablesOf(word), 0);
  return 206.835 - (1.015 * words.length) / sentences.length - (84.6 * syllables) / words.length;
}

/** @type {Api['headFindings']} */
export function headFindings() {
  const page = document.documentElement;
  /** @type {[unknown, string, string][]} */
  const needs = [
    [fold(document.title), 'no title', 'It has no title, so tabs, bookmarks and search results cannot name it.'],
    [
      fold(page.lang),
      'no language',
      'It does not say what language it is in, which screen readers and translation need.',
    ],
    [
      document.querySelector('meta[name=viewport i]'),
      'no viewport',
      'It has no viewport tag, so phones show it shrunk.',
    ],
  ];
  return needs.filter(([has]) => !has).map(([, rule, message]) => finding(rule, page, message));
}

/** @type {Api['markupFindings']} */
export function markupFindings() {
  const message = 'HTML has given it up in favour of style sheets and newer elements.';
  return allElements()
    .filter((element) => element.namespaceURI === document.documentElement.namespaceURI)
    .flatMap((element) => {
      const old = OLD_ATTRIBUTES.filter((name) => element.hasAttribute(name) && !element.localName.includes('-'));
      const names = old.map((name) => `<${element.localName} ${name}>`);
      if (element.matches(OLD_ELEMENTS)) names.push(`<${element.localName}>`);
      return names.map((name) => ({ rule: 'deprecated markup', element: name, message, marks: [idOf(element)] }));
    });
}
