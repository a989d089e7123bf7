import type { VNode } from 'preact';
import type { Money } from '../parts/money';
import { dotted } from '../shop/format';
import type { Variant } from '../shop/state';
import { type Axis, variantWith } from '../shop/variants';

/** Past this many values, a phone's own list is quicker than a wall of chips. */
const MAX_CHIPS = 16;

interface Props {
  variants: Variant[];
  axes: Axis[];
  /** A value for each axis. */
  chosen: string[];
  money: Money;
  onChoose(values: string[]): void;
}

/** Each choice changes only itself. One that does not go with the others is marked, and can still be made. */
export function VariantPicker({ variants, axes, chosen, money, onChoose }: Props): VNode {
  return (
    <>
      {axes.map((axis, index) => {
        const current = chosen[index];
        const choose = (value: string): void => onChoose(chosen.with(index, value));
        const choices = [...new Set(variants.map(axis.valueOf))].map((value) => {
          const variant = variantWith(variants, axes, chosen.with(index, value));
          return {
            value,
            price: variant?.price,
            lack: variant ? !variant.inStock && 'sold out' : 'not available',
          };
        });
        const pricesVary = new Set(choices.flatMap(({ price }) => price ?? [])).size > 1;
        return (
          <fieldset>
            <legend>
              {axis.label}: <b>{current}</b>
            </legend>
            {choices.length > MAX_CHIPS ? (
              <select
                aria-label={axis.label}
                value={current}
                onChange={({ currentTarget }) => choose(currentTarget.value)}
              >
                {choices.map(({ value, price, lack }) => (
                  <option value={value}>
                    {dotted(value, pricesVary && price !== undefined && money(price), lack)}
                  </option>
                ))}
              </select>
            ) : (
              <div class="values">
                {choices.map(({ value, price, lack }) => (
                  <label class={lack ? 'value gone' : 'value'}>
                    <input
                      type="radio"
                      name={axis.label}
                      checked={value === current}
                      onChange={() => choose(value)}
                    />
                    <span>{value}</span>
                    {pricesVary && price && <small>{money(price)}</small>}
                    {lack && <span class="unseen">, {lack}</span>}
                  </label>
                ))}
              </div>
            )}
          </fieldset>
        );
      })}
    </>
  );
}
