// Turns what is typed in the search box into a test of a card.

// The words of the cards, for the fields that they show.
const SYNONYMS = [
  [/(\d),(?=\d{3}\b)/g, "$1"],
  [/\b(settles at generation|settles at|dies out at generation|generation|lifespan)\b/g, "settles_at"],
  [/(?<![\w.])(\d+) cells?\b(?!\s*[<>=:\d])/g, "population $1"],
  [/\bcells\b/g, "population"],
];
const COMPARISONS = {
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
};

// `period 2` and `period > 2` ask about a field. Any other word may be anywhere, but a number must be whole.
function searchFor(typed, fieldNames) {
  let text = typed.toLowerCase();
  for (const [words, field] of SYNONYMS) text = text.replace(words, field);
  const tests = [], named = new RegExp(`(?<!\\S)(${fieldNames.join("|")})(?![a-z_])\\s*([<>]=?|[=:]?)\\s*(\\S*)`, "g");
  const rest = text.replace(named, (_, name, sign, value) => {
    tests.push(({ fields }) => fieldMatches(fields[name]?.toLowerCase(), sign, value.replace(/,$/, "")));
    return "";
  });
  for (const word of rest.split(/,?\s+|,$/)) {
    const isNumber = /^\d+(\.\d+)?$/.test(word);
    tests.push(({ words }) => (isNumber ? words.match(/\d+(\.\d+)?/g) ?? [] : words).includes(word));
  }
  return (job) => tests.every((test) => test(job));
}

function fieldMatches(actual, sign, wanted) {
  if (actual === undefined) return false;
  if (wanted === "") return true; // it is still being typed
  if (Number.isNaN(+actual)) return actual.startsWith(wanted);
  return sign in COMPARISONS ? COMPARISONS[sign](+actual, +wanted) : +actual === +wanted;
}
