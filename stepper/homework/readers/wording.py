"""The words round an answer, in the course's languages, and clearing them away."""

import re
from typing import Any
from unicodedata import normalize

from stepper.tables.cells import SPELLINGS

LETTER, HAN, ENDING = r"[^\W\d_]", r"[\u2e80-\u9fff]", "[a-zß-öø-ž]*"
MASK = "[\U000f0000-\U000fffff]"  # a label, as `Labels.masked` writes it


def any_of(words: str) -> str:
    """A pattern for these words, in any case and with or without accents. `*` is any ending."""
    words = re.sub(r"[À-ž](?![^][]*])", lambda m: f"[{m[0]}{normalize('NFD', m[0])[0]}]", words)
    chinese = [word for word in words.split() if re.match(HAN, word)]
    spaced = [word.replace("*", ENDING) for word in words.split() if word not in chinese]
    # One pair of HAN for all of them, since so wide a class of characters is slow to compile.
    inside = f"|(?-i:{HAN}*(?:{'|'.join(chinese)}){HAN}*)" if chinese else ""
    return f"(?i:{'|'.join(spaced) or '(?!)'}{inside})"


PUNCTUATION = SPELLINGS | str.maketrans(
    {"、": ",", "。": ". ", "【": "[", "】": "]", "—": " - ", "\ufeff": "", "\u200b": "", "≈": "="}
    | {chr(0x2080 + digit): str(digit) for digit in range(10)}  # subscripts
)
JOINING_WORDS = "and with to joins und mit oraz [aiksuz] se 和 与 及"
JOINING = rf"(?i:{JOINING_WORDS.replace(' ', '|')})\b"
AND = "(?:[Aa]nd|und|oraz|a|i|和|与|及)"
IS = any_of("is are was equals je ist beträgt wynosi 为 是")
ALSO_WORDS = any_of("[aikosuvwz] ab an and bad be bei big da die do each find go he hi id if in je")
HEDGE = any_of(  # these may turn a statement into its opposite, or into a mere attempt
    r"not never \w+n't if would could instead unless or oops wrong tr[yi]* candidate* reject* than"
    " except better but although whereas however ne není kdyby nebo nicht wäre oder nie lub 不"
)
OR = any_of("or nebo oder lub 或 maybe perhaps correction oops")
STEP = any_of(
    r"step stage round pass it(?=\W{0,2}\d\b) iter* question exercise task problem homework sheet"
    " assignment part page hw seminar student no nr id učo krok* kol[oe] úloh[ay] úkol příklad"
    " lesson schritt durch[gl]* rund[aeyz]* aufgabe blatt matrikel* zadanie etap week tutorial"
)
COUNTED = any_of(
    r"clusters groups points? objects members values segments parts steps rounds? pass(?:es)? d\.?p"
    r" iterations? merges(?!\s\w) splits(?!\s\w) closest distances decimals? cluster(?!\s?[\d({])"
    r" possib* components shluk[yů] skupiny? bod[yů] úsek[yů] krok[yů] krocích itera* desetinn*"
    r" singletons gruppen punkte schritten? runden \w*stellen skupie* grupy? punkt(?:y|ów) miejsc*"
).replace(f"w{ENDING}", "w*")
PART = any_of("cluster* group* class* segment* period* shluk* skupi* grup* úsek* abschn* [ck]omp*")
CENTRE = any_of(
    "[cz]ent[er]* means? averages? střed* těžiš* schwerp* mittel* śr[oe]d* průměr* medián*"
    " 中心 质心 均值 中位数"
)
CRITERION = any_of(  # a sum of squares, by any of its names
    r"(?-i:[WJLS])|E(?=\s?=) SS[DEWQ]? [EWR]SS WC?SS SQ\w? squares? total sum loss costs? objective"
    " inertia celk* razem součet suma (?:quadrat)?summe gesamt* 平方和 损失 总"
)
MERGING = any_of(
    "merg* join* fus* combin* link(?:s|ed)? add* form* attach* connect* together sloučí* slouč*"
    " spoj* při[dp]* verein* verbind* verschm* zusammen* (?:po|do)?[łl]ącz* 合 并 加"
)
AT = any_of(
    "at h height level diam* výš* úrov* höhe durchmesser wysoko* średnic* 高度 直径"
    " distance bei abstand vzdál* odleg* 距离 similarity podob* ähnlichkeit 相似"
)
THEN = any_of("then so but followed next finally while which because since pak dann potem 然后")
DISTANCE = r"(?i:d|θ|dist\w*?|s|sim\w*?|smc|j|jaccard)²?(?= ?\([^=]*[)\d] ?[=:]|_|[A-Z\d]{2} ?=)"
SIGN_OFF = (  # with nothing to mark in it, or a signature such as "E. F. Carter 20481" or "Eva, 3B"
    rf"(?!.*(?:[={{+]|\d[.,]\d|\b{CRITERION} |\b(?:is|got) \d)).*(?i:thank|regards|wishes|cheers"
    r"|greetings|sent from|name:|\bid:? \d{4}|submitted|d[ěe]kuj|díky|pozdra|danke|gr[üu][ßs]|谢谢"
    rf"|dzi[ęe]k).*|(?:[A-ZÀ-Ž]\. ?)++[A-ZÀ-Ž][a-zà-ž]+,? ?(?:\d{{5,}})?|{LETTER}{{3,}},? \d[A-Z]"
)
FULL_STOP = r"(?<=[^\s.])(?<!(?<!, )\b[a-z])[.!] +(?=[A-ZÀ-Ž\u2e80-\U000fffff]|\w[\d(])(?![^(]*\))"
WHOLE = r"(?<![\w√/^*-])(?<!\d[.,])(?<!= )\d++(?![.,]\d)"
ADJECTIVE = rf"(?!{JOINING}|(?:within|in|for|over|across|after|at|on|pro|v|für|dla|w) )[a-z]+"
COUNTING = rf"\b(?!(?<=\w )\w+:)({STEP})\b"  # but "SS of the last round: 77" gives a result
COUNT_OR_SUM = rf"\b{CRITERION},? \D{{0,60}}\b{STEP} (\d+)\.?$"  # "SS in the last round 7"
TABLE_ROW = r"^\|.*\|$|^\d+ \|[^|]*[^|\d, ][^|]*\| [\d.,]+$"  # in Markdown, or 1 | A, B | 5
REWRITES: dict[str, Any] = {
    TABLE_ROW: lambda row: row[0].replace("|", ";").strip("; "),
    r"\\sqrt\{([^{}]*)\}": r"√(\1)",
    r"\\frac\{([^{}]*)\}\{([^{}]*)\}": r"(\1)/(\2)",
    r"\\(?:hat|bar|text|math\w\w) ?\{([^{}]*)\}|\\(?:hat|bar|left|right)\b|[\u0302\u0304]": r"\1",
    r"(?i)\b(?:(?:square )?root of|square root|(?<![>→] )(?<!the )root) +(?=[\d(])": "√",
    r"(?i)\bsqrt *(?=[\d(])|√ +": "√",
    r"(?<== \d) (?=√)|\bn ?- ?1\b": "",
    r"\\approx|~=?|≐": "=",
    r"\\cup\b": "+",
    rf"(?<=\band )the (?={MASK})": "",  # within a list of objects
    r"(?:(?<=[A-Za-z] )|(?<=[(=])|(?<== ))\+(?=\d)": "",  # the sign of a number
    r"-+>|=+>|[⇒⟹⟶]|\\(?:to|[rR]ightarrow)\b": "→",
    r"(?<=\w)(?:\.\.+|…|, ?(?:\.\.+|…) ?, ?)(?=\w)": "-",
    r"_\{(\w+)\}|_(?=\d)|(?<=\d)\{(,)\}|(?<=\bL)\[[pPb]?(\(\d+, ?\d+\))\]": r"\1\2\3",
    r"\*\*(?![\d(-])|(?<![\w)])\*\*|[$\\`]|(?:^|\s)#.*|\s[:;]-?\)$": "",  # markup and comments
    r"(?:\^|\*\*)2(?!\d)": "²",
    r"(?<=[^\W\d])(?<![A-Z])(\d)²": r"²\1",  # σ1² as σ²1
    r"^(?:[-*•] +)?(?:\d+[.)] |\d+\)|[a-z]\) |[ivx]+\) |[IVX]+[.)] |Q\d+\b)?": "",  # counters
    r"\b\d\d?(\. ?|/)\d\d?\1\d{4}\b|\b\d{4}-\d\d-\d\d\b|^\d+\.? \w{3,} 20\d\d$": "",  # dates
    r"第 ?\d+ ?[步轮次题]|(?:步骤|迭代) ?\d+|\d+ ?(?:个|轮|次|类|段)(?!\d)": " ",
    rf"^{STEP} \d+\.\d+$": "",
    rf"{COUNTING}[.:]? ?#?{WHOLE}[a-z]?\b(?![/√]| ?[+|] ?[\d({{]| {JOINING} [\d({{])": r"\1",
    rf"{WHOLE}(?:(?:st|nd|rd|th)\b|\.(?= {STEP}\b)|(?= (?:{ADJECTIVE} )?{COUNTED}\b))": "",
    # "Cluster 1" becomes one word; but in "mean 2" the number may be the mean itself.
    rf"\b({PART}|(?:to|from) {CENTRE}|{CENTRE}(?= \d ?(?:[:=({{]|is))) (\d)\b(?![.,]\d)": r"\1\2",
    rf"\b({PART}) (?:I+|[A-Z])(?= ?: ?\d)|\([kKn] ?= ?\d+\)|\b[kKn] ?= ?\d+\b(?![.,]\d)": r"\1",
}


def without_markup(line: str) -> str:
    """Without counters and counts, too, and with one spelling of each sign."""
    for pattern, replacement in REWRITES.items():
        line = re.sub(pattern, replacement, line)
    return line


def may_be_word(label: str, before: str, after: str, bracketed: bool) -> bool:
    """Whether a label may be a part of the sentence, as in "I get a pair" or "h = 3"."""
    if re.search(r"[+|∪&] ?$", before) or re.match(r" ?[+|∪&]| (?:and|und|oraz) ", after):
        return False
    if not re.fullmatch(ALSO_WORDS, label) or (len(label) > 1 and label.isupper()):
        return label.islower() and not bracketed and bool(re.match(" ?=", after))
    if re.match(rf",? (?!(?:at|[a-z]+s|wird|się)\b|{JOINING}){LETTER}{{2}}", after):
        return label == "I" or label.islower() or not re.search(r"\w[^.:!]*$", before)
    is_in_table = re.search(r"\d $", before) and re.match(f" {LETTER}", after)  # 1 a c
    is_between = re.search(r"[\w)}\],] $", before) and re.match(r" [\w({\[=]|=", after)
    return bool(is_between) and label.islower() and not (bracketed or is_in_table)
