// Turns what is typed in the search box into a test of a card.

// The words of the cards, for the fields that they show.
const SYNONYMS = [
  [/\b(settles at generation|settles at|dies out at generation|generation|lifespan)\b/g, "settles_at"],
  [/(?<![\w.])(\d+) cells?\b(?!\s*[<>=:\d])/g, "population $1"],
  [/\bcells\b/g, "population"],
];
const COMPARISONS = {
  "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b,
};

// Text as it is compared: without case, accents, or commas in numbers.
const plainWords = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/(\d),(?=\d{3}\b)/g, "$1");

// `period 2`, `p2` and `period > 2` ask about a field, and any other word about the card's text.
function searchFor(typed, fieldNames) {
  let text = plainWords(typed).replace(/(?<![\w/-])p(?:eriod-)?(\d+)(?![\w/-])/g, "period $1");
  for (const [words, field] of SYNONYMS) text = text.replace(words, field);
  const tests = [], named = new RegExp(`(?<!\\S)(${fieldNames.join("|")})(?![a-z_-])\\s*([<>]=?|[=:]?)\\s*(\\S*)`, "g");
  const rest = text.replace(named, (_, name, sign, value) => {
    tests.push(({ fields }) => fieldMatches(fields[name] && plainWords(fields[name]), sign, value.replace(/,$/, "")));
    return "";
  });
  tests.push(...rest.split(/[\s,_-]+/).map(wordTest));
  const phrase = /[a-z]/.test(typed.toLowerCase()) && wholePhrase(typed);
  return (job) => tests.every((test) => test(job)) || (phrase && phrase.test(job.card.dataset.words));
}

// A word may be anywhere, and in the plural, but a number must be whole.
function wordTest(word) {
  if (/^\d+(\.\d+)?$/.test(word)) return ({ words }) => words.match(/\d+(\.\d+)?/g)?.includes(word);
  const singular = word.replace(/^(li|loa)ves$/, "$1f").replace(/^([a-z]{3,}?)e?s$/, "$1");
  return ({ words }) => words.includes(singular);
}

// A pattern's own name, such as "Period-60 glider gun", is found even if the facts of its run say otherwise.
function wholePhrase(typed) {
  const words = typed.match(/[\p{L}\p{N}.]+|[<>=]/gu).map((word) => word.replaceAll(".", "\\."));
  return new RegExp(`(?<![a-z0-9])${words.join("[\\W_]+")}(?![0-9])`, "i");
}

function fieldMatches(actual, sign, wanted) {
  if (actual === undefined) return false;
  if (wanted === "") return true; // it is still being typed
  if (Number.isNaN(+actual)) return actual.startsWith(wanted);
  return sign in COMPARISONS ? COMPARISONS[sign](+actual, +wanted) : +actual === +wanted;
}
