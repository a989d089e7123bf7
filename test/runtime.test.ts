// The custom runtime loads tests outside Jest's sandbox, whose matchers know built-in types by their constructors.

test.each([
  ['Set', () => new Set([1]), new Set([2])],
  ['Map', () => new Map([['key', 1]]), new Map([['key', 2]])],
  ['Date', () => new Date(1), new Date(2)],
  ['Error', () => new Error('one'), new Error('two')],
  ['TypeError', () => new TypeError('one'), new TypeError('two')],
])('matchers tell one %s from another, and show the difference', (_, make, other) => {
  expect(make()).toEqual(make());
  expect({ value: make() }).toMatchObject({ value: make() });
  expect(() => expect(make()).toEqual(other)).toThrow('Expected');
  expect(() => expect({ value: make() }).toMatchObject({ value: other })).toThrow('Expected');
});
