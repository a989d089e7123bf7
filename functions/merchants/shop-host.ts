// A merchant's host under the stage's shop domain. The key can be read back from it, so nothing is stored.

const DNS_LABEL = /^(?!xn--)[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
const NUMBERED = /^(.+)--(\d+)$/;

/**
 * A key that is a DNS label in lower case is its own. Any other is spelt as one, with a number whose bits mark
 * the capitals and underscores: `My_Shop` is `my-shop--13`. Undefined if that is too long.
 */
function labelOf(merchantKey: string): string | undefined {
  if (DNS_LABEL.test(merchantKey) && !NUMBERED.test(merchantKey)) return merchantKey;
  const bits = [...merchantKey].map((character) => Number(/[A-Z_]/.test(character))).reverse();
  const label = `${merchantKey.toLowerCase().replaceAll('_', '-')}--${BigInt(`0b0${bits.join('')}`)}`;
  return DNS_LABEL.test(label) ? label : undefined;
}

export function shopHostOf(merchantKey: string, shopDomain: string | undefined): string | undefined {
  const label = labelOf(merchantKey);
  return shopDomain && label ? `${label}.${shopDomain}` : undefined;
}

/** The one key whose shop host this could be. */
export function keyOfShopHost(host: string, shopDomain: string | undefined): string | undefined {
  const [label = ''] = host.split('.');
  const [, spelling = label, bits = '0'] = NUMBERED.exec(label) ?? [];
  const key = [...spelling]
    .map((character, index) =>
      (BigInt(bits) >> BigInt(index)) & 1n ? character.toUpperCase().replace('-', '_') : character,
    )
    .join('');
  return shopHostOf(key, shopDomain) === host ? key : undefined;
}
