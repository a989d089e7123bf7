import * as z from 'zod';

/** The forms' labels, by the name that each value has in its schema. */
const LABELS: Partial<Record<PropertyKey, string>> = {
  carrier: 'Courier',
  trackingNumber: 'Tracking number',
  trackingUrl: 'Tracking link',
  code: 'Code',
  percent: 'Percentage',
  amount: 'Amount',
  maxAmount: 'Largest discount',
  minimumOrder: 'Smallest order',
  maximumOrder: 'Largest order',
  categories: 'Categories',
  productIds: 'Product IDs',
  startsOn: 'First day',
  endsOn: 'Last day',
  maxUses: 'Total uses',
  options: 'Delivery options',
  label: 'Name',
  deliveryDays: 'Days to deliver',
  rates: 'Rates',
  states: 'States',
  postalPrefixes: 'PIN codes',
  fee: 'Fee',
  defaultWeightGrams: 'Weight',
  support: 'Contact',
  email: 'Email',
  phone: 'Phone',
  url: 'Help page',
  privacyPolicyUrl: 'Privacy policy',
  refundPolicy: 'Refunds and returns',
  cancellationPolicy: 'Cancellations',
  substitutionPolicy: 'Substitutions',
};

const UNITS: Partial<Record<string, string>> = { string: ' characters', array: ' entries' };

function wordsFor(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.expected === 'string' ? 'Fill this in' : 'Give a number';
    case 'too_small':
      return issue.origin === 'number' ? 'It must be more than 0' : 'Give at least one';
    case 'too_big':
      return `It can be at most ${issue.maximum}${UNITS[issue.origin] ?? ''}`;
    case 'not_multiple_of':
      return 'Use at most two decimal places';
    case 'custom':
      return (issue.params?.plainly as string | undefined) ?? issue.message;
    default:
      return issue.message === 'Invalid URL' ? 'Give a whole link, starting with https://' : issue.message;
  }
}

/** An error in a shopkeeper's words. A schema's own message speaks of the keys of a file. */
export function explain({ cause, message }: Error): string {
  if (!(cause instanceof z.ZodError)) return message;
  const lines = cause.issues.map((issue) => {
    const label = issue.path.map((key) => LABELS[key]).findLast(Boolean);
    return `${label ? `${label}: ` : ''}${wordsFor(issue)}.`;
  });
  return [...new Set(lines)].join('\n');
}
