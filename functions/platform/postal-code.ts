/** "560 001" and "sw1a 1aa" compare as "560001" and "SW1A1AA". */
export function compactPostalCode(code: string): string {
  return code.replace(/[\s-]/g, '').toUpperCase();
}
