const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
const UNITS = [
  [1e7, 'crore'],
  [1e5, 'lakh'],
  [1e3, 'thousand'],
  [100, 'hundred'],
] as const;

function inWords(number: number): string {
  if (number < 20) return SMALL[number] ?? '';
  const [size, name] = UNITS.find(([each]) => number >= each) ?? [10];
  const count = Math.floor(number / size);
  const head = name ? `${inWords(count)} ${name}` : TENS[count - 2];
  return number % size === 0 ? `${head}` : `${head}${name ? ' ' : '-'}${inWords(number % size)}`;
}

export function amountInWords(paise: number): string {
  const fraction = paise % 100 === 0 ? '' : ` and paise ${inWords(paise % 100)}`;
  return `Rupees ${inWords(Math.floor(paise / 100))}${fraction} only`;
}
