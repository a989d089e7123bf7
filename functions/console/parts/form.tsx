import { type ComponentChildren, createContext, type InputHTMLAttributes, type VNode } from 'preact';
import { useContext } from 'preact/hooks';

/** `refused` is a post that is being shown again, so that nothing typed is lost. */
export const PageForms = createContext<{ csrf?: string; refused?: { path: string; form: FormData } }>({});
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

/** Posts with the session's guard. After a refusal, it is refilled if its `action` and hidden values were posted. */
export function Form({ action, hidden = {}, hasFile, children, ...rest }: FormProps): VNode {
  const { csrf, refused } = useContext(PageForms);
  const typed = refused?.path === action ? refused.form : undefined;
  return (
    <form method="post" action={action} enctype={hasFile ? 'multipart/form-data' : undefined} {...rest}>
      {Object.entries({ csrf, ...hidden }).map(
        ([name, value]) => value !== undefined && <input type="hidden" name={name} value={value} />,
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

function Label({ label, hint, children }: Pick<Labelled, 'label' | 'hint'> & { children: VNode }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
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
}: Labelled & Omit<InputHTMLAttributes, 'label'>): VNode {
  return (
    <Label label={label} hint={hint}>
      <input {...(input as object)} name={name} value={useTyped(name, value)} />
    </Label>
  );
}

export function TextArea({ label, hint, name, value, maxLength }: Labelled & { maxLength?: number }): VNode {
  return (
    <Label label={label} hint={hint}>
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
    <Label label={label} hint={hint}>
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
