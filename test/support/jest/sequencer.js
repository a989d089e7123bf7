import Sequencer from '@jest/test-sequencer';

// With no earlier run to go by, Jest starts the largest files first. Ours that take longest are small, and one
// that starts last leaves the other cores idle.
const LONGEST_FIRST = [/[/\\](package|simulation)\.slow\./, /\.slow\./, /./];

const rank = ({ path }) => LONGEST_FIRST.findIndex((pattern) => pattern.test(path));

export default class LongestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).toSorted((a, b) => rank(a) - rank(b));
  }
}
