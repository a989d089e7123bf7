/** Found by `bench/tune-ranking.ts`, which alone changes them at run time. */
export const WEIGHTS = {
  /** Of one use of a word, by field. Category and details count 2. */
  name: 10.1,
  description: 0.27,
  /** How much less each word of a long name counts: BM25's b. */
  nameLengthPenalty: 0.75,
  /** Scales "AirPods" in "Case for AirPods", unless the query too says "for AirPods". */
  qualifier: 0.22,
  /** How much less each later word of a name counts. */
  positionPenalty: 0.09,
  /** Added for a word that the category or details hold, however often the name has it too. */
  categoryBonus: 0.25,
  /** How far the best matches lift the other products of their subcategory, and of their whole category path. */
  subcategoryLift: 0.64,
  categoryPathLift: 0.34,
  /** Scales a product that says it lacks what the query does not want. */
  lacksUnwanted: 1.91,
};
