import type { VNode } from 'preact';
import { COLUMN_USES, columnUseLabel, type FileChoices } from '../../../admin/uploads/choices';
import { quoted } from '../../../ingestion/mapping/draft';
import type { Preview, SampledColumn } from '../../../ingestion/preview/record';
import { InputError } from '../../../platform/errors';
import { Card } from '../../parts/blocks';
import { Field, Form, Select } from '../../parts/form';
import { field } from '../../route';
import { UPLOAD_PATH } from './parts';
import { asksFor, causeOf, quotedBetween } from './plain-words';

type Options = [value: string, text: string][];

const LISTS = {
  encoding: {
    label: 'How the text was saved',
    options: { 'windows-1252': 'Excel on Windows (Western)', 'utf-8': 'UTF-8', 'utf-16le': 'UTF-16' },
  },
  decimalSeparator: { label: 'How amounts are written', options: { '.': '1,299.50', ',': '1.299,50' } },
  dateOrder: { label: 'What 01/02/2027 means', options: { dmy: '1 February', mdy: '2 January' } },
  priceUnit: { label: 'What a price of 640 means', options: { major: '640.00', minor: '6.40' } },
  weightUnit: {
    label: 'Weights are in',
    options: { g: 'Grams', kg: 'Kilograms', oz: 'Ounces', lb: 'Pounds' },
  },
};
const YES_OR_NO: Options = [
  ['', 'Choose…'],
  ['yes', 'Yes: in stock, or on sale'],
  ['no', 'No: out of stock, or hidden'],
];

/** A control, and whether the file leaves its answer in doubt. */
type Question = [isInDoubt: boolean, control: VNode];

function settingQuestions({ settings, sample }: Preview, messages: string[]): Question[] {
  const { mapping = {}, sheet, imageBaseUrl } = settings;
  const { taxClasses = {}, yesValues = [], noValues = [] } = mapping;
  const current = { ...settings, ...mapping };
  const list = (name: string, label: string, value: string | undefined, given: Options): Question => {
    const own: Options = value && !given.some(([each]) => each === value) ? [[value, value]] : [];
    const options: Options = [['', 'Work it out for me'], ...given, ...own];
    return [asksFor(messages, name), <Select name={name} label={label} value={value} options={options} />];
  };
  const sheets: Options = (sample?.sheets ?? []).map((name) => [name, name]);
  const newClasses = quotedBetween(messages, 'tax class', 'is not known');
  const newWords = quotedBetween(messages, '', 'is not understood: add');
  return [
    ...(sheets.length > 0 ? [list('sheet', 'Which sheet', sheet, [...sheets, ['*', 'All of them']])] : []),
    ...(Object.keys(LISTS) as (keyof typeof LISTS)[]).map((name) =>
      list(name, LISTS[name].label, current[name], Object.entries(LISTS[name].options)),
    ),
    ...[...new Set([...newClasses, ...Object.keys(taxClasses)])].map((name): Question => {
      const [label, value] = [`Tax rate of “${name}”, in %`, new Map(Object.entries(taxClasses)).get(name)];
      return [
        newClasses.includes(name),
        <Field name={`rate ${name}`} label={label} value={value} inputMode="decimal" />,
      ];
    }),
    ...[...new Set([...newWords, ...yesValues, ...noValues])].map((word): Question => {
      const value = yesValues.includes(word) ? 'yes' : noValues.includes(word) ? 'no' : '';
      return [
        !value,
        <Select name={`word ${word}`} label={`What “${word}” means`} value={value} options={YES_OR_NO} />,
      ];
    }),
    [
      false,
      <Field
        name="imageBaseUrl"
        label="Web address of your pictures"
        hint="Only if the file has names such as tea.jpg, not links."
        value={imageBaseUrl}
        inputMode="url"
      />,
    ],
  ];
}

function ColumnRow({ column, at, isAsked }: { column: SampledColumn; at: number; isAsked: boolean }): VNode {
  const { name, samples, chosen, readAs } = column;
  const found = readAs ? (columnUseLabel(readAs) ?? 'Other details') : 'Not used';
  const options: Options = [
    ['', chosen ? 'Work it out for me' : isAsked ? 'Choose…' : `${found} (automatic)`],
    ...Object.entries(COLUMN_USES),
  ];
  if (chosen && !columnUseLabel(chosen)) options.push([chosen, 'As set up for you']);
  return (
    <li class="column">
      <div>
        <b>{name}</b>
        <small>{samples.join(' · ') || 'Empty in the first rows'}</small>
      </div>
      <Select
        name={`column${at}`}
        label={<span class="unseen">Column {name}</span>}
        value={chosen}
        options={options}
      />
    </li>
  );
}

const messagesOf = ({ error, changes }: Preview): string[] =>
  error ? [error] : (changes?.skipped.first ?? []).map(({ reason }) => reason);

/** Whether the form can mend what kept products out. */
export const hasQuestions = (preview: Preview): boolean =>
  messagesOf(preview).some((text) => text.includes('" (--'));

/** What is in doubt is asked first, and the rest is folded away. */
export function ChoicesForm({ preview }: { preview: Preview }): VNode {
  const messages = messagesOf(preview);
  const aboutColumns = messages.filter((message) => asksFor([message], 'mapping'));
  const hasNoHeader = /(?:was|were) found|header lacks/.test(preview.error ?? '');
  const isNamed = ({ name }: SampledColumn): boolean =>
    aboutColumns.some((text) => causeOf(text).includes(quoted(name)));
  const isInDoubt = (column: SampledColumn): boolean =>
    hasNoHeader || isNamed(column) || (Boolean(column.mayMatter) && !column.chosen);
  const columns = (preview.sample?.columns ?? []).map((column, at): Question => [
    isInDoubt(column),
    <ColumnRow column={column} at={at} isAsked={isNamed(column)} />,
  ]);
  const settings = settingQuestions(preview, messages);
  const [asked, folded] = [true, false].map((wanted) => {
    const [rows = [], fields = []] = [columns, settings].map((questions) =>
      questions.flatMap(([doubt, control]) => (doubt === wanted ? control : [])),
    );
    if (rows.length + fields.length === 0) return undefined;
    return (
      <div class="stack">
        {rows.length > 0 && <ul class="rows columns-list">{rows}</ul>}
        {fields.length > 0 && <div class="fields wide">{fields}</div>}
      </div>
    );
  });
  const knownExport = preview.sample?.knownExport;
  const isNeeded = hasQuestions(preview);
  const button = <button class={isNeeded ? 'primary' : undefined}>Preview with these choices</button>;
  return (
    <Card title={isNeeded ? 'Tell us how to read your file' : 'How your file was read'}>
      <Form action={`${UPLOAD_PATH}/${preview.id}/choices`}>
        {knownExport && <p class="soft">It was recognised: {knownExport}.</p>}
        {asked && (
          <p class="soft">
            {isNeeded
              ? 'Say what these hold.'
              : 'These columns were not used. If one matters, say what it holds.'}{' '}
            Once you publish, your choices are remembered for the next file.
          </p>
        )}
        {asked}
        <details>
          <summary>{asked ? 'Other columns and settings' : 'Columns and settings'}</summary>
          <div class="stack">
            {folded}
            {!asked && button}
          </div>
        </details>
        {asked && button}
      </Form>
    </Card>
  );
}

export function readChoices(form: FormData): FileChoices {
  const named = (prefix: string): [string, string | undefined][] =>
    [...form.keys()].flatMap((key) =>
      key.startsWith(prefix) ? [[key.slice(prefix.length), field(form, key)]] : [],
    );
  const given = (...names: string[]): Record<string, string | undefined> =>
    Object.fromEntries(names.filter((name) => form.has(name)).map((name) => [name, field(form, name)]));
  const words = (answer: string): string[] =>
    named('word ').flatMap(([word, each]) => (each === answer ? word : []));
  const rates = named('rate ').flatMap(([name, text]): [string, number][] => {
    if (text !== undefined && !/^\d\d?(\.\d+)? ?%?$/.test(text))
      throw new InputError(`Write the tax rate of “${name}” as a number such as 18, not “${text}”.`);
    return text === undefined ? [] : [[name, parseFloat(text)]];
  });
  return {
    columns: Object.assign([], Object.fromEntries(named('column').filter(([at]) => /^\d{1,3}$/.test(at)))),
    settings: given('sheet', 'encoding', 'decimalSeparator', 'dateOrder', 'imageBaseUrl'),
    mapping: {
      ...given('priceUnit', 'weightUnit'),
      taxClasses: Object.fromEntries(rates),
      yesValues: words('yes'),
      noValues: words('no'),
    },
  };
}
