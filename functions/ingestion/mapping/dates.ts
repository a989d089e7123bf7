import { settingName } from '../../merchants/config/mapping';
import { DAY, MINUTE } from '../../platform/clock';
import { quoted, type Problem, type ReadRules } from './draft';

type DateOrder = 'dmy' | 'mdy';
type Day = [year: number, month: number, day: number];

const MAX_DATE_LENGTH = 60;
const MAX_REMEMBERED = 2000;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const TIME =
  /(?:t|,?\s+(?:at\s+)?)(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(?:([ap])\.?m\.?)?\s*(z|utc|gmt)?(?:([+-])(\d\d?):?(\d\d)?)?$/;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,?\s+/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(20\d\d)(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)/;
const DAY_THEN_NAME = /^(\d\d?)(?:st|nd|rd|th)?[-/. ]*([a-z]{3})[a-z]*[-/., ]+(\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^([a-z]{3})[a-z]*[-/. ]+(\d\d?)(?:st|nd|rd|th)?[-/, ]+(\d{4}|\d\d)$/;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);

/** The order that this date proves, "either" if it can be read two ways, or else undefined. */
export function dateOrderShown(text: string): DateOrder | 'either' | undefined {
  const [, first = 0, second = 0] = YEAR_LAST.exec(text)?.map(Number) ?? [];
  if (first === second) return undefined;
  return first > 12 ? 'dmy' : second > 12 ? 'mdy' : 'either';
}

function readDay(text: string, order: DateOrder): Day | undefined {
  const day = (year = '', month = '', date = ''): Day => [
    Number(year.length === 2 ? `20${year}` : year),
    Number(month) || MONTHS.indexOf(month) + 1,
    Number(date),
  ];
  let match;
  if ((match = YEAR_FIRST.exec(text))) return day(...match.slice(1).filter(Boolean));
  if ((match = DAY_THEN_NAME.exec(text))) return day(match[3], match[2], match[1]);
  if ((match = NAME_THEN_DAY.exec(text))) return day(match[3], match[1], match[2]);
  if (!(match = YEAR_LAST.exec(text)) || match[0] !== text) return undefined;
  return order === 'dmy' ? day(match[3], match[2], match[1]) : day(match[3], match[1], match[2]);
}

// Asking Intl for an offset is slow, and a file repeats a few dates many times.
const instants = new Map<string, number>();
let zone: { name: string; format: Intl.DateTimeFormat } | undefined;

function offsetAt(instant: number, timeZone: string): number {
  if (zone?.name !== timeZone)
    zone = {
      name: timeZone,
      format: new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }),
    };
  const [, sign, hours, minutes] = /GMT([+-])(\d\d):(\d\d)/.exec(zone.format.format(instant)) ?? [];
  return offset(sign, hours, minutes);
}

function offset(sign = '+', hours = '0', minutes = '0'): number {
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
}

/** `wallTime` is what the shop's clocks show, counted as if it were UTC. */
function inZone(wallTime: number, timeZone: string): number {
  const key = `${timeZone} ${wallTime}`;
  const known = instants.get(key);
  if (known !== undefined) return known;
  const first = wallTime - offsetAt(wallTime - DAY, timeZone);
  const second = wallTime - offsetAt(wallTime + DAY, timeZone);
  // When the clocks skip this time, neither fits, and the first is the moment just after the jump.
  const instant = [first, second].find((time) => time + offsetAt(time, timeZone) === wallTime) ?? first;
  if (instants.size >= MAX_REMEMBERED) instants.clear();
  instants.set(key, instant);
  return instant;
}

function readInstant(
  text: string,
  edge: 'start' | 'end',
  order: DateOrder,
  timeZone: string,
): number | undefined {
  const wholeDay = edge === 'end' ? DAY : 0;
  if (/^\d{10}(\d{3})?$/.test(text)) return Number(text.padEnd(13, '0'));
  if (/^[3-7]\d{4}$/.test(text)) return inZone(SPREADSHEET_EPOCH + Number(text) * DAY + wholeDay, timeZone);

  const time = TIME.exec(text);
  const day = readDay(text.slice(0, time?.index).replace(WEEKDAY, ''), order);
  if (!day) return undefined;
  const midnight = new Date(Date.UTC(day[0], day[1] - 1, day[2]));
  if (midnight.getUTCMonth() !== day[1] - 1 || midnight.getUTCDate() !== day[2]) return undefined;
  if (!time) return inZone(midnight.getTime() + wholeDay, timeZone);

  const [, hour, minute, second = '0', half, utc, sign, offsetHours, offsetMinutes] = time;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  if (hours > 24 || Number(minute) > 59 || Number(second) > 59) return undefined;
  const wallTime = midnight.setUTCHours(hours, Number(minute), Number(second));
  return utc || sign ? wallTime - offset(sign, offsetHours, offsetMinutes) : inZone(wallTime, timeZone);
}

/** When a sale starts or ends. The problem completes a sentence about the value. */
export function readSaleTime(value: string, edge: 'start' | 'end', rules: ReadRules): number | Problem {
  const text = value.slice(0, MAX_DATE_LENGTH).trim().toLowerCase();
  const shown = dateOrderShown(text);
  const order = rules.dateOrder ?? (shown === 'either' ? rules.evidence?.dateOrder : (shown ?? 'dmy'));
  if (order === 'dmy' || order === 'mdy') {
    const problem = `${quoted(value)} is not a date${shown && rules.dateOrder ? ` in ${order} order` : ''}`;
    return readInstant(text, edge, order, rules.timeZone) ?? { problem };
  }
  // If both readings are past, the choice changes no price from now on.
  const latest = Math.max(
    readInstant(text, edge, 'dmy', rules.timeZone) ?? Infinity,
    readInstant(text, edge, 'mdy', rules.timeZone) ?? Infinity,
  );
  if (latest <= rules.now) return latest;
  return { problem: `${quoted(value)} is ambiguous: set ${settingName('dateOrder')} to "dmy" or "mdy"` };
}
