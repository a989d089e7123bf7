import { oneLine, type Selection } from './html';

export const STRUCK_OUT = 'del, s, strike';

export const isStruckOut = (element: Selection): boolean => element.closest(STRUCK_OUT).length > 0;

/**
 * An element's text without its struck-out parts. Joined as they stand, the digits of `499<sup>99</sup>` would be
 * a hundred times the price. Raised digits are its decimals, and any others stay apart, to be refused.
 */
export function shownPrice(element: Selection, decimalSeparator = '.'): string {
  let text = '';
  let endsInDigit = false;

  function read(parent: Selection, isRaised: boolean): void {
    const nodes = parent.contents();
    for (const [at, node] of nodes.toArray().entries()) {
      if (node.nodeType !== 3) {
        const child = nodes.eq(at) as Selection;
        if (!child.is(STRUCK_OUT)) read(child, isRaised || child.is('sup'));
        continue;
      }
      const part = node.data.trim();
      if (!endsInDigit || !/^\p{Nd}/u.test(part)) text += node.data;
      else text = text.trimEnd() + (isRaised && /^\d\d(?!\d)/.test(part) ? decimalSeparator : ' | ') + part;
      if (part) endsInDigit = /\p{Nd}$/u.test(part);
    }
  }

  read(element, false);
  return oneLine(text);
}
