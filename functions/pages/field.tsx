import type { VNode } from 'preact';
import type { Field } from '../buyers/form-fields';

interface InputProps {
  field: Omit<Field, 'name'> & { name: string };
  value?: string;
  error?: string | false;
  autofocus?: boolean;
}

export const ErrorText = ({ name, error }: { name: string; error?: string | false }): VNode | null =>
  error ? (
    <p id={`${name}-error`} class="error">
      {error}
    </p>
  ) : null;

/** Ties an input to its `ErrorText`. */
export const invalidIf = (name: string, error?: string | false): object =>
  error ? { 'aria-invalid': 'true', 'aria-describedby': `${name}-error` } : {};

export function Input({ field, value = '', error, autofocus }: InputProps): VNode {
  const { label, optional, half, choices, ...attributes } = field;
  const { name } = field;
  const shared = { ...attributes, ...invalidIf(name, error), id: name, required: !optional, autofocus };
  return (
    <div class={half ? 'field half' : 'field'}>
      <label for={name}>
        {label} {optional && <span>(optional)</span>}
      </label>
      {choices ? (
        <select {...(shared as object)}>
          {choices.map(([choice, text = choice]) => (
            <option value={choice} selected={choice === value}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input {...(shared as object)} value={value} dir="auto" spellcheck={false} />
      )}
      <ErrorText name={name} error={error} />
    </div>
  );
}
