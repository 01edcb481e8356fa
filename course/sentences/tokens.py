"""Cut typed text into plain lower-case words, numbers and signs."""

import re
import unicodedata

DASH = "—"  # stands apart from its neighbors, unlike a hyphen or the sign of a number
PAUSES = frozenset(",;:()[]")
_ARTICLES = frozenset({"the", "a", "an", "its", "their", "his", "her"})

_BEFORE_UNICODE = str.maketrans(
    {"²": "^2 ", "³": "^3 ", "⁻": "-", "½": " and a half ", "Σ": " ∑ ", "≠": "!=", "´": "'"}
    | dict.fromkeys("‐‑‒–−﹣", "-")
    | dict.fromkeys("‘’ʼ", "'")
    | {"·": ".", "。": ". ", "、": ", ", "—": f" {DASH} "}
    # In a string that is not raw, Python has already turned \beta, \text and \approx into these.
    | {"\b": "\\b", "\a": "\\a"}
)
_GREEK = {"β": "beta", "σ": "sigma", "ρ": "rho", "ε": "epsilon", "δ": "delta", "α": "alpha"}
_LATEX = {"pm": "±", "neq": "!=", "ne": "!=", "times": "×", "sim": "~", "sum": "∑"}
_B = r"b(?:eta)?_?"
# Only before decimals: "species[T.Gentoo] = 1" names a group, and "b2 = 0" a hypothesis.
_IS_ESTIMATE = r" ?[=≈](?= ?[-+]?\d*[.,]\d)"

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"(\$ ?[\d.,]*\d) ?k\b|(?<=\d)k(?= dollar)", r"\1 thousand"),
        # LaTeX's dollar signs come in pairs, and the second of them has no number after it.
        (r"\\?\$ ?(-?[\d.,]*\d(?: thousand| million)?)(?!\d|.*\$(?! ?\d))", r"\1 dollars "),
        (r"^ *\$ *$|\(\$\)", " dollars "),
        (r"\text(?=\{)", ""),
        (r"\\(?:text\w*|math\w+|operatorname|left|right|[,;! ()])", " "),
        (r"\\(?:wide)?(hat|bar)[\s{]*\\?([a-z]+)", r" \2 \1 "),
        (r"\\overline\s*\{?([a-z]+)\}?", r" \1 bar "),
        (r"\{,\}", ","),
        # Working is dropped where its result follows. Without one it is unknown, and so is held.
        (r"\b(?:(?:np\.|math\.)?exp ?\(|e ?(?:\^|\*\*) ?)[-({ ]*[\d.]+[)} ]*[=≈]", " "),
        (r"(?<![\w.,^])\(?(?:[\d.]+\)? ?[-+/÷×*^] ?\(?){1,6}[\d.]+\)? ?[=≈]", " "),
        (r"(?:\b(?:np\.|math\.)?(?:sqrt|exp)|\be ?\^|√) ?(?:\([^()=]+\)|[\d.]+) ?[=≈]", " "),
        (r"(?<=\d) ?\((?:(?:exp|sqrt) ?\([-\d.]+\)|(?:e ?\^|√)[-\d.]+)\)", " "),
        (r"(?<=\d)( ?[a-z%]*) ?\((?:[\d.]+ ?[-+/÷×*] ?){1,6}[\d.]+\)", r"\1 "),
        # So is the name of a fit's row, as in "sex[T.male] = 4.6", and a sum such as "b0 + b2 =".
        (rf"(?<![\w:()\]])(?:[\w:()]+\[t\.[^][]+\]){{1,3}}{_IS_ESTIMATE}", " "),
        (rf"\b(?:(?:{_B}\d ?[-+] ?){{1,6}}{_B}\d|{_B}[2-9]){_IS_ESTIMATE}", " "),
        (r"\b(?:exp ?\(|e ?(?:\^|\*\*))(?=[-({ ]*[\d.])", " exponential "),
        (r"\b(log|ln) ?\(([^()]*)\)", r"\1 \2"),
        (r"^\s*\*{1,2}([^*]+)\*{1,2}\s*$", r"\1"),
        (r"\b([xyb]|beta|sigma) ?\u0302", r"\1 hat "),
        (r"\b([xy])[\u0304\u0305]|\b([xy])bar\b", r"\1\2 bar "),
        (r"[\u0300-\u036f]", ""),
        (r"μ ?(?=[gm])", "u"),
        (r"μ", " mu "),
        (r"\b(?:ca|wo)n't|n't", " not"),
        (r"\ba\.k\.a\b", "aka"),
        (r"'(?:s|ll|d|re|ve)\b", ""),
        (r"-\^", "^-"),
        (r"(?<=\d) ?[x×*] ?10 ?(?:\^|\*\*) ?\{?(-?\d{1,3})\}?", r"e\1"),
        (r"(\d[.,]\d+) ?x\b(?! ?[=\d])|^ ?x ?(?=\d+[.,]\d)", r"\1 × "),
        (r"\^\{?-", "-"),
        (r"(?<=[a-z0-9])-(?=[a-z])", " "),
        (r"(?<=[\d%])-(?=\.?\d)|--+|(?<![+/])-(?![\d>]|\.\d)", f" {DASH} "),
        (r"(?<=[a-z])\.", " "),
    ]
]
# No rewrite changes these, and they are nearly all of the vocabulary's thousands of phrases.
_PLAIN = re.compile(r"(?!.*[xy]bar)[a-z \n]*", re.DOTALL)
_LETTER_A = re.compile(r"(?<![^\W_])(?:(?<=.)A(?![^\W_])|[Aa](?=[\W_]*$))")
_NUMBER = r"(?:\d{1,3}(?:[ ']\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)(?:e[-+]?\d{1,3})?"
_TOKEN = re.compile(rf"{_NUMBER}|[^\W\d_]+|!=|[^\s_.'\"“”„«»`${{}}\\!?]")


def tokens(text: str, *, letter_a: bool = False) -> list[str]:
    """Return the text's words, numbers and signs, without articles, quotes or LaTeX's marks.

    With `letter_a`, an "A" that can be a name, as in "group A", is not taken for the article.
    """
    if letter_a and len(parts := _LETTER_A.split(text)) > 1:
        return [token for part in parts for token in ("a", *tokens(part))][1:]
    if not _PLAIN.fullmatch(text):
        text = _rewritten(text)
    return [token for token in _TOKEN.findall(text) if token not in _ARTICLES]


def _rewritten(text: str) -> str:
    text = unicodedata.normalize("NFKD", text.translate(_BEFORE_UNICODE)).lower()
    text = "".join(letter for letter in text if letter.isprintable() or letter.isspace())
    for letter, name in _GREEK.items():
        text = text.replace(letter, f" {name}")
    text = re.sub(r"\\([a-z]+)", lambda command: _LATEX.get(command[1], command[0]), text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text
