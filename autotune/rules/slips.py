"""Why a line of rules can't be parsed: what people type, who know other languages or none."""

import re

_TEXT_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
_LONGEST = 500  # characters of a line that are looked at
_KEYWORDS = {"if", "elif", "else", "while", "for", "in", "and", "or", "not", "break", "continue"}
_OPENS = r"^\s*(if|elif|else|while|for)\b"
# What the line looks like, with its quoted texts emptied; then the problem, and the fix.
# Those two may quote the pattern's groups, as \1.
_HINTS = (
    ("[\u2018\u2019\u201c\u201d]", "it has curly quotes", "Use straight quotes."),
    (
        "[\u2212\u2013\u00d7\u00f7\u00a0\u2264\u2265\u2260]",
        "it has a special sign or space",
        "Type plain spaces, - * / for arithmetic, and <= >= != to compare.",
    ),
    (r"""^(?:[^"']|"")*["'](?:[^"']|"")*$""", "a quote is never closed", "Close it."),
    (r"^\s*(//|/\*|--\s)", "a comment begins with #", "Write #."),
    (r"([\w.\[\]]+) *([+-])\2\s*;?\s*$", r"there is no \2\2", r"Write \1 \2= 1."),
    (
        r"\d\s*%\s*($|[),:\]}*/<>=]|(if|else|and|or|of)\b)",
        "% gives a remainder",
        "Write a percentage as a decimal: 0.25 for 25%.",
    ),
    (r"^\s*=", "it begins with =", "Leave out the = at the start."),
    (r"(?i)^\s*(else\s*if|elsif)\b", r"there is no `\1`", "Write `elif`."),
    (
        r"&&|\|\||!(?![=\"'])(?<!\d!)",
        r"there is no \g<0>",
        "Write `and`, `or` and `not`. Unequal is !=.",
    ),
    (r"<>|=/=|~=|!==", r"there is no \g<0>", "Unequal is written !=."),
    (r"===", "there is no ===", "Compare with ==."),
    (r"=([<>])", r"there is no =\1", r"Write \1=."),
    (r"([-+*/<>!=]) +=|=([*/])", r"there is no \g<0>", r"Write \1\2=."),
    (r"\b\d+[dD]\d", "a die has no quotes", 'Put a die in quotes: roll("2d6").'),
    (r"\b(\d+),(0\d\d)\b", "a number has a comma", r"Write \1\2."),
    (r"\b(\d+)([a-df-z]\w*)", r"\g<0> has no sign", r"Write \1 * \2."),
    (r"\bif\s*\([^()]*,", "`if` is no function", "Write `a if condition else b`."),
    (_OPENS + r".*(\bthen|\bdo|\{)\s*$", r"there is no `\2`", "End the line with a colon."),
    (
        r"^\s*(if|elif|while)\b[^:]*[^=!<>:]=[^=]",
        "a condition has a single =",
        "Compare with ==. A single = sets a name.",
    ),
    (r"^\s*else\s+[^:\s]", "`else` takes no condition", "Write `elif`, or only `else:`."),
    (_OPENS + "[^:]*$", r"`\1` has no colon", "End the line with a colon."),
    (r"[^\d\s]\.\s*$", "it ends with a full stop", "Remove that."),
)
_MANUAL = "Mend the line. The manual's page on rules shows all that can be written."


def explain(error: SyntaxError | ValueError, line: str) -> tuple[str, str]:
    """The problem, and the fix."""
    said = re.sub(r"\s*\(?(detected at|on) line \d+\)?", "", str(error.args[0])).split(". ")[0]
    if isinstance(error, IndentationError):
        return said, "Indent the lines under an `if` or a loop, all by the same four spaces."
    bare = _TEXT_OR_COMMENT.sub(lambda text: "" if text[0][0] == "#" else '""', line[:_LONGEST])
    if "never closed" in said or "unmatched" in said or "does not match" in said:
        return said, "Give each bracket its partner."
    for word in re.findall(r"\w+", bare):
        is_else_if = word.lower() == "else" and re.search(r"(?i)else\s+if", bare)
        if word not in _KEYWORDS and word.lower() in _KEYWORDS and not is_else_if:
            return f"`{word}` has a capital", f"Write `{word.lower()}`."
    for pattern, problem, fix in _HINTS:
        if found := re.search(pattern, bare):
            return found.expand(problem), found.expand(fix)
    if re.match(r"\s*(else|elif)\b.*:\s*$", bare) and said == "invalid syntax":
        return "this may belong to no `if`", "Indent it exactly as far as its `if`."
    return said, _MANUAL
