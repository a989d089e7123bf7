/** One line, with nothing that a mail client would decode as an RFC 2047 encoded word. */
export function headerText(text: string): string {
  return text.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ').replaceAll('=?', '= ?');
}

/** SES takes only ASCII here. An encoded word holds at most 45 bytes, which 11 characters never pass. */
export function namedAddress(name: string, address: string): string {
  const text = headerText(name);
  if (/^[ -~]*$/.test(text)) return `"${text.replace(/["\\]/g, '\\$&')}" <${address}>`;
  const words = text.match(/.{1,11}/gu)?.map((part) => `=?UTF-8?B?${Buffer.from(part).toString('base64')}?=`);
  return `${words?.join(' ')} <${address}>`;
}
