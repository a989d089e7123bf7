import { minorDigits } from '../../platform/money';

const RUPEE = 'rs re ₨ rupee rupees';
const DOLLAR = 'dollar dollars';

/** Beyond the ISO code and the signs that Intl knows. In lower case, without full stops. */
const LOCAL_SIGNS: Record<string, string> = {
  INR: `${RUPEE} रु रू रुपये रुपए रुपया ரூ`,
  PKR: RUPEE,
  LKR: RUPEE,
  NPR: `${RUPEE} रु रू`,
  BDT: 'tk taka',
  USD: `${DOLLAR} us$ $us usd$`,
  CAD: `${DOLLAR} c$ cad$`,
  AUD: `${DOLLAR} au$ aud$`,
  NZD: DOLLAR,
  SGD: `${DOLLAR} s$`,
  EUR: 'euro euros',
  GBP: 'pound pounds',
  JPY: '円 yen',
  CNY: '元 rmb yuan',
  KRW: '원 won',
  AED: 'dh dhs dirham dirhams دإ',
  SAR: 'sr riyal riyals رس',
  QAR: 'qr رق',
  KWD: 'kd dinar dinars دك',
  BHD: 'bd dinar dinars دب',
  OMR: 'ro رع',
  EGP: 'le جم',
  CHF: 'fr sfr',
  CZK: 'kc',
  PLN: 'zl',
  RON: 'leu',
  RUB: 'руб р',
  UAH: 'грн',
  TRY: 'tl',
  VND: 'đ vnđ',
  KES: 'ksh kshs',
  NGN: 'n naira',
  PEN: 's/',
  THB: 'baht บาท',
};

/** Where a comma before three digits always groups thousands. */
const WRITTEN_WITH_A_POINT = new Set(
  'INR PKR LKR NPR BDT USD GBP AUD NZD SGD HKD MYR PHP THB CNY TWD AED SAR QAR EGP ILS NGN KES GHS MXN'.split(
    ' ',
  ),
);

export interface CurrencyStyle {
  code: string;
  digits: number;
  signs: Set<string>;
  commaGroups: boolean;
}

export function signKey(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s.:\p{Cf}]/gu, '');
}

// One entry per ISO currency and spelling of its code at most.
const styles = new Map<string, CurrencyStyle>();

export function currencyStyle(currency: string): CurrencyStyle {
  const known = styles.get(currency);
  if (known) return known;
  const digits = minorDigits(currency);
  const code = currency.toUpperCase();
  const intlSigns = (['symbol', 'narrowSymbol'] as const).flatMap((currencyDisplay) =>
    new Intl.NumberFormat('en', { style: 'currency', currency, currencyDisplay })
      .formatToParts(1)
      .flatMap(({ type, value }) => (type === 'currency' ? [value] : [])),
  );
  const signs = new Set([code, ...intlSigns, ...(LOCAL_SIGNS[code]?.split(' ') ?? [])].map(signKey));
  const style = { code, digits, signs, commaGroups: digits === 0 || WRITTEN_WITH_A_POINT.has(code) };
  styles.set(currency, style);
  return style;
}

/** True for "INR", "Rs." or "INR ₹" when the currency is INR. */
export function isSignOf({ code, signs }: CurrencyStyle, text: string): boolean {
  if (text === code) return true;
  const key = signKey(text);
  return key === '' || signs.has(key) || signs.has(key.replace(code.toLowerCase(), ''));
}
