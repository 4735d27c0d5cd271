"""Working as LaTeX, and as Markdown with LaTeX formulas."""

import re
from collections.abc import Sequence
from typing import Any

from ..core.formula import Formula
from ..core.working import Block, Gap, Heading, Listing, Remark, Table
from . import text

SIGNS = {
    "Σ": r"\sum ", "∈": r"\in ", "≤": r"\le ", "≥": r"\ge ", "−": "-", "×": r"\times ",
    "…": r"\dots ", "→": r"\to ", "{": r"\lbrace ", "}": r"\rbrace ", "α": r"\alpha ",
    "β": r"\beta ", "γ": r"\gamma ", "θ": r"\theta ", "μ": r"\mu ", "π": r"\pi ",
    ",": r",\allowbreak ",
}  # fmt: skip
ESCAPES = {c: f"\\{c}" for c in "#$%&_{}"} | {
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}",
    "-": "{-}", "`": r"\textasciigrave{}", "\n": " ", "\r": " ",
}  # fmt: skip
WIDE = re.compile("[\u2e80-\ud7ff]+")
PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,iftex}
\newcommand\wide{}
\ifPDFTeX %% It has no glyphs for most scripts, and prints their code points. XeLaTeX prints them.
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
%s\else
\usepackage{fontspec}
\IfFontExistsTF{Noto Sans CJK SC}{\newfontfamily\cjk{Noto Sans CJK SC}\renewcommand\wide{\cjk}}{}
\fi
\newcommand\fit[1]{\sbox0{#1}\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\box0}\else\box0\fi}
\raggedright\setlength\parskip{6pt}
\begin{document}
"""


def document(blocks: Sequence[Block]) -> str:
    body = "\n\n".join(map(_block, blocks))
    rare = sorted({ord(c) for c in body if ord(c) > 0x7F and not (ord(c) < 0x100 and c.isalpha())})
    declared = "".join(f"\\DeclareUnicodeCharacter{{{c:04X}}}{{{{[}}U+{c:04X}]}}\n" for c in rare)
    return PREAMBLE % declared + body + "\n\\end{document}\n"


def escaped(words: str) -> str:
    plain = "".join(ESCAPES.get(c, c if c.isprintable() else " ") for c in words)
    return WIDE.sub(lambda run: rf"{{\wide {run[0]}}}", plain)


def math(formula: Formula) -> str:
    parts = list(map(math, formula.parts))
    match formula.kind:
        case "row":
            return "".join(
                (r"\ " * text.needs_space(formula.parts, at) or " ") if part == " " else part
                for at, part in enumerate(parts)
            )
        case "frac" | "sqrt":
            return f"\\{formula.kind}" + "".join(f"{{{part}}}" for part in parts)
        case "sub" | "sup":
            return f"{{{parts[0]}}}{'_' if formula.kind == 'sub' else '^'}{{{parts[1]}}}"
        case "name":
            return rf"\text{{{escaped(formula.text)}}}"
        case "word" if len(formula.text) > 1:
            return rf"\mathrm{{{formula.text}}}"
    return SIGNS.get(formula.text, formula.text)


def _block(block: Block) -> str:
    match block:
        case Heading(words):
            return rf"\subsection*{{{escaped(words)}}}"
        case Remark(words):
            return rf"\emph{{{escaped(words)}}}"
        case Gap(new_page):
            return r"\newpage" if new_page else r"\vspace{3cm}"
        case Listing(lines):
            return "\\\\\n".join(
                rf"\makebox[2em][l]{{{n}}}\hspace*{{{(len(line) - len(line.lstrip())) / 2}em}}"
                + escaped(line.strip())
                for n, line in enumerate(lines, 1)
            )
        case Formula():
            return rf"\quad$\displaystyle {math(block)}$"
        case Table():
            head, *rows = (
                " & ".join(row) + r" \\" for row in _cells(block, _cell, r"\underline{%s}")
            )
            columns, body = "l" + "r" * (len(block.header) - 1), "\n".join(rows)
            body = f"{head} \\hline\n{body}"
            return f"\\fit{{\\begin{{tabular}}{{{columns}}}\n{body}\n\\end{{tabular}}}}"
    return escaped(block)


def _cell(value: Any) -> str:
    return f"${math(value)}$" if isinstance(value, Formula) else escaped(text.cell(value))


def _cells(table: Table, spelled: Any, lit: str) -> list[list[str]]:
    marked = set(table.marked)
    return [
        [(lit if (r, c) in marked else "%s") % spelled(value) for c, value in enumerate(row)]
        for r, row in enumerate([table.header, *table.rows], -1)
    ]


def markdown(blocks: Sequence[Block]) -> str:
    return "\n\n".join(map(_marked_down, blocks)) + "\n"


def _inert(value: Any) -> str:
    """Text that no Markdown reader will take for markup or mathematics."""
    words = " ".join(text.cell(value).split())
    return re.sub(r"[\\`*_\[\]|#~!]|^[-+>]", r"\\\g<0>", words).translate(
        {ord("&"): "&amp;", ord("<"): "&lt;", ord("$"): "<span>$</span>"}
    )


def _has_plain_names(formula: Formula) -> bool:
    plain = formula.kind != "name" or re.fullmatch(r"[A-Za-z0-9 ,.+]*", formula.text)
    return bool(plain) and all(map(_has_plain_names, formula.parts))


def _marked_down(block: Block) -> str:
    match block:
        case Heading(words):
            return f"## {_inert(words)}"
        case Remark(words):
            return f"> {_inert(words)}"
        case Gap():
            return ""
        case Listing():
            return f"```text\n{text.render([block])}\n```"
        case Formula() if _has_plain_names(block):  # readers differ on escapes within a formula
            return "$$" + math(block).replace(r"\allowbreak", "").replace("<", r"\lt ") + "$$"
        case Table():
            head, *rows = ("| " + " | ".join(row) + " |" for row in _cells(block, _inert, "**%s**"))
            return "\n".join([head, "|:--|" + "--:|" * (len(block.header) - 1), *rows])
    return _inert(block)
