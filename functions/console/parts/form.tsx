import { type ComponentChildren, createContext, type InputHTMLAttributes, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { amountText, currencySign } from '../format';
import { field } from '../route';

/** `refused` is a post that is being shown again, so that nothing typed is lost. */
export const PageForms = createContext<{
  csrf?: string;
  refused?: { path: string; form: FormData; status: number };
}>({});
const Typed = createContext<FormData | undefined>(undefined);

function useTyped(name: string, stored: string | number | undefined): string | undefined {
  const typed = useContext(Typed)?.get(name);
  return typeof typed === 'string' ? typed : stored?.toString();
}

interface FormProps {
  action: string;
  hidden?: Record<string, string | number | undefined>;
  hasFile?: boolean;
  class?: string;
  id?: string;
  children: ComponentChildren;
}

/** Posts with the session's guard. After a refusal, it is refilled if its `action` was posted. */
export function Form({ action, hidden = {}, hasFile, children, ...rest }: FormProps): VNode {
  const { csrf, refused } = useContext(PageForms);
  const typed = refused?.path === action ? refused.form : undefined;
  // Old values go with the old revision until a conflict has shown what changed, or a typo would lead to an overwrite.
  const kept = (name: string): string | undefined =>
    typed && refused?.status !== 409 && ['revision', 'seen'].includes(name) ? field(typed, name) : undefined;
  return (
    <form method="post" action={action} enctype={hasFile ? 'multipart/form-data' : undefined} {...rest}>
      {Object.entries({ csrf, ...hidden }).map(
        ([name, value]) =>
          value !== undefined && <input type="hidden" name={name} value={kept(name) ?? value} />,
      )}
      <Typed.Provider value={typed}>{children}</Typed.Provider>
    </form>
  );
}

interface Labelled {
  label: ComponentChildren;
  name: string;
  hint?: ComponentChildren;
  value?: string | number;
}

/** After a conflict over settings, it also shows what the other person saved, where that differs. */
function Label({ label, hint, name, value = '', children }: Labelled & { children: VNode }): VNode {
  const { refused } = useContext(PageForms);
  const typed = useTyped(name, value)?.replaceAll('\r\n', '\n');
  const differs = refused?.status === 409 && refused.form.has('revision') && typed !== String(value);
  return (
    <label class="field">
      <span>{label}</span>
      {children}
      {differs && <small class="error">Saved now: {value === '' ? 'nothing' : value}</small>}
      {hint && <small>{hint}</small>}
    </label>
  );
}

export function Field({
  label,
  hint,
  name,
  value,
  ...input
}: Labelled & Omit<InputHTMLAttributes, 'label'> & { list?: string }): VNode {
  return (
    <Label label={label} hint={hint} name={name} value={value}>
      <input {...(input as object)} name={name} value={useTyped(name, value)} />
    </Label>
  );
}

/** `value` is in minor units. `parseAmount` reads it back. */
export function AmountField({
  currency,
  value,
  ...rest
}: Labelled & { currency: string; value?: number }): VNode {
  const text = amountText(value, currency);
  return (
    <Label {...rest} value={text}>
      <div class="money">
        <span>{currencySign(currency)}</span>
        <input name={rest.name} inputmode="decimal" value={useTyped(rest.name, text)} />
      </div>
    </Label>
  );
}

export function TextArea({ label, hint, name, value, maxLength }: Labelled & { maxLength?: number }): VNode {
  return (
    <Label label={label} hint={hint} name={name} value={value}>
      <textarea name={name} rows={3} maxLength={maxLength}>
        {useTyped(name, value)}
      </textarea>
    </Label>
  );
}

export function Select({
  label,
  hint,
  name,
  value,
  options,
}: Labelled & { options: [value: string, text: string][] }): VNode {
  const chosen = useTyped(name, value);
  return (
    <Label label={label} hint={hint} name={name} value={value}>
      <select name={name}>
        {options.map(([each, text]) => (
          <option value={each} selected={each === chosen}>
            {text}
          </option>
        ))}
      </select>
    </Label>
  );
}

export function Check({
  label,
  hint,
  name,
  value = 'yes',
  checked,
  type = 'checkbox',
}: Labelled & { checked?: boolean; type?: 'checkbox' | 'radio' }): VNode {
  const isChecked = useContext(Typed)?.getAll(name).includes(String(value)) ?? checked;
  return (
    <label class="check">
      <input type={type} name={name} value={value} checked={isChecked} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

/** A step that cannot be undone: `label` opens a warning and the real button. */
export function Confirm({
  label,
  button,
  children,
  ...form
}: FormProps & { label: string; button: string }): VNode {
  return (
    <details class="confirm">
      <summary>{label}</summary>
      <Form {...form}>
        <small>{children}</small>
        <button class="danger">{button}</button>
      </Form>
    </details>
  );
}
