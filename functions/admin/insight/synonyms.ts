import {
  MAX_SYNONYM_GROUPS,
  MAX_SYNONYM_LENGTH,
  MAX_SYNONYMS_IN_GROUP,
} from '../../merchants/config/catalog';
import type { Merchant } from '../../merchants/merchant';
import { InputError } from '../../platform/errors';
import type { AdminContext } from '../context';
import { changeSettings } from '../merchants/settings';
import { searchCatalog } from '../products';

export function groupWith(groups: string[][], phrase: string): string[] | undefined {
  return groups.find((group) => group.some((each) => each.toLowerCase() === phrase.toLowerCase()));
}

function withSynonym(merchant: Merchant, text: string, meaning: string): Merchant {
  const synonyms = structuredClone(merchant.catalog.synonyms);
  const group = groupWith(synonyms, meaning);
  if (groupWith(group ? [group] : [], text)) return merchant;
  if (group && group.length < MAX_SYNONYMS_IN_GROUP) group.push(text);
  else if (synonyms.push([meaning, text]) > MAX_SYNONYM_GROUPS)
    throw new InputError(`A shop can have ${MAX_SYNONYM_GROUPS} sets of synonyms. Remove one first.`);
  return { ...merchant, catalog: { ...merchant.catalog, synonyms } };
}

/** Makes a search for `text` find what `meaning` finds. It saves nothing that would still find no product. */
export async function addSynonym(context: AdminContext, text: string, meaning: string): Promise<void> {
  if (!text || !meaning) throw new InputError('Type the word that your catalog uses for it.');
  if (Math.max(text.length, meaning.length) > MAX_SYNONYM_LENGTH)
    throw new InputError(`A synonym can have up to ${MAX_SYNONYM_LENGTH} characters.`);
  const merchant = withSynonym(context.merchant, text, meaning);
  const { ids, correctedQuery } = await searchCatalog(
    { ...context, merchant },
    { searchQuery: text, page: 0, limit: 1 },
  );
  if (ids.length === 0 || correctedQuery || text.toLowerCase() === meaning.toLowerCase())
    throw new InputError(
      `“${meaning}” would find nothing either. Use words as they stand in a product’s name or category.`,
    );
  await changeSettings(context, (config) => withSynonym(config, text, meaning));
}

/** Takes one phrase out of the group that starts with `first`. */
export async function removeSynonym(context: AdminContext, first: string, phrase: string): Promise<void> {
  await changeSettings(context, (config) => {
    const synonyms = config.catalog.synonyms
      .map((group) => (group[0] === first ? group.filter((each) => each !== phrase) : group))
      .filter((group) => group.length > 1);
    return { ...config, catalog: { ...config.catalog, synonyms } };
  });
}
