// Compares numbers with the bands that the page was given: see `Check` in grader/export/to_page.py.
const NUMBER = /^[+-]?(?:\d+\.?(\d*)|\.(\d+))(?:e([+-]?\d{1,3}))?$/i;
const MAY_BE_THOUSANDS = /^[+-]?[1-9]\d{0,2},\d{3}(?!\d)/;

function parse(text) {
  const bound = text.startsWith("<");
  const digits = text.slice(bound).trim().replace(/[−–]/g, "-");
  const found = !MAY_BE_THOUSANDS.test(digits) && NUMBER.exec(digits.replace(",", "."));
  if (!found || !Number.isFinite(Number(found[0]))) return null;
  const lastPlace = (found[3] || 0) - (found[1] || found[2] || "").length;
  return { value: Number(found[0]), bound, halfUnit: 0.5 * Number(`1e${lastPlace}`) };
}

const within = (values, band) => band.every((ends, at) => !ends || (ends[0] <= values[at] && values[at] <= ends[1]));

function judge(check, texts) {
  if (!texts.some(Boolean)) return ["blank"];
  if (check.options) {
    const against = check.options[texts[0].charCodeAt(0) - 65];
    return against === null ? ["correct"] : ["wrong", against];
  }
  const typed = texts.map(parse);
  if (typed.some((each) => !each || (each.bound && !check.bounds))) return ["unreadable", "plain"];
  const values = typed.map(({ value }) => (check.either_sign ? Math.abs(value) : value));
  const [first, second] = values;
  if (check.kind === "interval") {
    if (first > second) return ["unreadable", "order"];
    values.push((first + second) / 2, (second - first) / 2);
  }
  const isAboveOne = check.kind === "probability" && first > 1;
  if (!typed[0].bound && !isAboveOne && within(values, check.band)) return ["correct"];
  if (check.bounds && !isAboveOne && (typed[0].bound || first === 0)) {
    const bound = typed[0].bound ? first : typed[0].halfUnit;
    if (bound > check.bounds[1]) return ["wrong", "loose-bound"];
    return bound > check.bounds[0] ? ["correct"] : ["wrong", "false-bound"];
  }
  const hints = new Set((check.mistakes || []).filter(([band]) => within(values, band)).map(([, hint]) => hint));
  if (hints.size) return ["wrong", hints.size > 1 ? "several-mistakes" : [...hints][0]];
  return isAboveOne ? ["unreadable", "above-one"] : ["wrong", "wrong"];
}

const wording = (id) => document.getElementById(id)?.content.cloneNode(true) ?? "";

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const texts = [...form.querySelectorAll("[type=text], :checked")].map((box) => box.value.trim());
  const [verdict, reason] = judge(JSON.parse(form.dataset.check), texts);
  const mark = document.createElement("div");
  mark.className = `mark ${verdict}`;
  mark.append(wording(`verdict-${verdict}`), wording(`reason-${reason}`));
  form.querySelector("[role=status]").replaceChildren(mark);
});

document.addEventListener("input", ({ target }) => target.form?.querySelector("[role=status]").replaceChildren());

document.addEventListener("click", ({ target }) => {
  const shown = target.closest(".another")?.closest("article");
  if (!shown) return;
  const next = shown.nextElementSibling || shown.parentElement.firstElementChild;
  [shown.hidden, next.hidden] = [true, false];
  next.querySelector("h2").focus();
});
