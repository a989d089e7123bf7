import type { VNode } from 'preact';
import type { Field } from '../../functions/buyers/form-fields';

interface InputProps {
  field: Field;
  value?: string;
  error?: string | false;
  note?: string | false;
  onInput(value: string): void;
  onLeave?(event: FocusEvent): void;
}

/** A sandbox may forbid submitting a form, so Enter presses the button instead. */
export function pressOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('form .primary')?.click();
}

export function Input({ field, value = '', error, note, onInput, onLeave }: InputProps): VNode {
  const { label, optional, half, choices, ...attributes } = field;
  const { name } = field;
  const Control = (choices ? 'select' : 'input') as 'input';
  return (
    <div class={half ? 'field half' : 'field'}>
      <label for={name}>
        {label} {optional && <span class="soft">(optional)</span>}
      </label>
      <Control
        {...(attributes as object)}
        id={name}
        dir="auto"
        spellcheck={false}
        value={value}
        aria-required={!optional}
        aria-invalid={Boolean(error)}
        aria-describedby={`${name}-note`}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
        onBlur={onLeave}
      >
        {choices?.map(([choice, text = choice]) => (
          <option value={choice}>{text}</option>
        ))}
      </Control>
      <p id={`${name}-note`} class={error ? 'error' : 'served'} aria-live="polite">
        {error || note}
      </p>
    </div>
  );
}
