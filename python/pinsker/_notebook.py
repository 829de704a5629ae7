"""A lemma in LaTeX as Markdown with formulas, which is what a notebook shows as mathematics."""

import re

ENVIRONMENTS = {
    r"\begin{lemma}": "**Lemma.**",
    r"\end{lemma}": "",
    r"\begin{example}": "**Counterexample.**",
    r"\end{example}": "",
    r"\begin{proof}": "*Proof.*",
    r"\end{proof}": "∎",
}
FORMULA = re.compile(r"\\\((.*?)\\\)|\\\[(.*?)\\\]|(\\begin\{(?:align|gather|multline)\*\}.*?\\end\{\w+\*\})", re.S)
EMPHASIS = re.compile(r"\\emph\{([^{}]*)\}")


def markdown(latex: str) -> str:
    lines = [line for line in latex.splitlines() if not line.startswith(("%", r"\ifdefined"))]
    source, parts, end = "\n".join(lines), [], 0
    for match in FORMULA.finditer(source):
        inline, displayed, environment = match.groups()
        parts.append(prose(source[end : match.start()]))
        if inline is not None:
            parts.append(f"${inline.strip()}$")
        else:
            parts.append(f"\n\n{environment or f'$${displayed.strip()}$$'}\n\n")
        end = match.end()
    return re.sub(r"\n{3,}", "\n\n", "".join([*parts, prose(source[end:])])).strip()


def prose(latex: str) -> str:
    latex = latex.replace("*", r"\*").replace("<", "&lt;")
    for command, shown in ENVIRONMENTS.items():
        latex = latex.replace(command, shown)
    return EMPHASIS.sub(r"*\1*", latex)


def preformatted(text: str) -> str:
    return "\n".join(f"    {line}" for line in text.splitlines())
