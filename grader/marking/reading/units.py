"""Decides whether what is written round a number is the exercise's own unit, and so can be dropped."""

from functools import cache, lru_cache

from grader.marking.reading.box import Box
from grader.marking.reading.normalise import normalise
from grader.marking.reading.tokens import Token, Tokens, tokenise

# A factor is what stands between "per" or times signs: "£1000 per year" has {£, 1000} and {yr}.
Factor = frozenset[str]

_PREFIXES = {"": "", "k": "kilo", "c": "centi", "d": "deci", "m": "milli", "mu": "micro", "n": "nano"}
_METRIC = {
    "g": "gram gramme gm",
    "m": "metre meter",
    "l": "litre liter",
    "s": "second sec",
    "w": "watt",
    "j": "joule",
    "v": "volt",
    "pa": "pascal",
    "hz": "hertz",
    "mol": "mole",
    "cal": "calorie",
}
# Each row is one unit. Its first spelling stands for the others.
_SPELLINGS = (
    "kg kilo, mug ug mcg, min minute, h hr hour, d day, wk week, mo month mth, yr y year annum, "
    "in inch inches, ft foot feet, yd yard, mi mile, lb pound, oz ounce, t tonne ton, gal gallon, "
    "ha hectare, n newton, hp horsepower, ° deg degree, c celsius centigrade, f fahrenheit, k kelvin, "
    "pt point, person people, % pp percentage, $ dollar usd us$, £ gbp sterling, € euro eur, "
    "¥ yen jpy, ₹ rupee inr rs rs., ¢ cent, p pence penny, "
    "100 hundred, 1000 thousand 000, 1000000 million, 1000000000 billion bn"
)
_COMPOUNDS = {"mph": "mi h", "kph": "km h", "kmh": "km h", "mpg": "mi gal", "bpm": "beat min"}
_MONEY = frozenset(["$", "£", "€", "¥", "₹", "¢", "p", "chf", "cad", "aud"])
_MONEY_SCALES = {"k": "1000", "m": "1000000", "mn": "1000000", "b": "1000000000"}
_DIVIDERS = frozenset(["/", "*", "per", "a", "each", "every"])
_POWERS = frozenset(["square", "squared", "sq", "cubic", "cubed"])
_PADDING = frozenset(
    ["(", ")", "[", "]", "}", ".", "'", "-", "of", "for", "extra", "additional", "unit", "units"]
)


@cache
def _symbols() -> dict[str, str]:
    rows = [row.split() for row in _SPELLINGS.split(", ")]
    rows += [
        [short + symbol, *(long + name for name in names.split())]
        for short, long in _PREFIXES.items()
        for symbol, names in _METRIC.items()
    ]
    return {spelling: row[0] for row in rows for spelling in row}


def _symbol(word: str) -> str:
    singular = word[:-1] if len(word) > 2 and word.endswith("s") else word  # but "ms" is not metres
    return _symbols().get(word) or _symbols().get(singular, singular)


def is_measure(token: Token) -> bool:
    """Whether this names any well-known unit or multiple, the exercise's or not."""
    return token.kind != "number" and _symbol(token.text) in _symbols()


def _is_power(tokens: Tokens, index: int) -> bool:
    """Whether this token is part of the ² in `%²` or `(kg)²`. A word carries its own power."""
    before = [token.kind for token in tokens[:index] if token.text != "{"]
    if tokens[index].kind == "^":
        return before[-1:] in (["%"], ["currency"], [")"])
    return tokens[index].text in ("2", "{") and before[-1:] == ["^"]


def _factors(tokens: Tokens) -> list[Factor]:
    factors: list[set[str]] = [set()]
    for index, token in enumerate(tokens):
        text = token.text.replace(",", "") if token.kind == "number" else token.text
        if token.kind == "word" and len(text) > 1:
            text = text.rstrip("23")  # kg2, m3
        elif token.kind == "%":
            text = "%"
        if _is_power(tokens, index):
            continue
        if text in _DIVIDERS and (text != "a" or index + 1 < len(tokens)):
            factors.append(set())
        elif text in _COMPOUNDS:
            factors += [{symbol} for symbol in _COMPOUNDS[text].split()]
        elif token.kind == "number" and token.power:
            factors[-1].add(f"{text}e{token.power}")
        elif text == "s" and index and not token.gap and tokens[index - 1].kind in ("number", "junk"):
            continue  # 1000s
        elif text not in _PADDING and text not in _POWERS:
            factors[-1].add(_symbol(text))
    return [
        frozenset(_MONEY_SCALES.get(atom, atom) for atom in factor) if factor & _MONEY else frozenset(factor)
        for factor in factors
    ]


def _is_scaled(factor: Factor) -> bool:
    return any(atom[0].isdigit() for atom in factor)


@lru_cache(maxsize=256)
def _own_factors(units: tuple[str, ...]) -> frozenset[Factor]:
    factors = {factor for unit in units for factor in _factors(tokenise(normalise(unit)))}
    # "Pounds" spells both £ and lb, but £ and lb do not spell each other.
    if any("pound" in unit.lower() for unit in units):
        factors |= {factor - {"lb"} | {"£"} for factor in factors if "lb" in factor}
    return frozenset(factors)


def are_own_units(tokens: Tokens, box: Box) -> bool:
    """Whether a currency sign and suffix, taken together, leave the number in the exercise's units."""
    own = _own_factors((*box.units, "%") if box.percent_is_unit else box.units)
    plain = {atom for factor in own if not _is_scaled(factor) for atom in factor}
    money = {atom for factor in own for atom in factor} & _MONEY
    if "£" in money:
        tokens = [Token("currency", "£") if t.text in ("pound", "pounds") else t for t in tokens]
    if not money and not any(map(_is_scaled, own)):
        plain |= {_symbol(token.text) for token in tokens if token.kind == "currency"}
    if plain & {"c", "f"}:
        plain.add("°")
    factors = _factors(tokens)
    # A lone % might divide by 100, but in "% per week" it can only be the unit.
    if "%" in factors[0] and not box.percent_is_unit and not any(factors[1:]):
        return False
    if not any(factors):
        texts = {token.text for token in tokens}
        return bool(texts & {"unit", "units"}) and not texts & _POWERS
    # "£57" in an exercise measured in £1000 could mean either, so a scaled unit must be given whole.
    return all(factor in own if _is_scaled(factor) else factor <= plain for factor in factors)
