"""Reads Office Math (OMML), in which Word and PowerPoint have kept formulas since 2007."""

from xml.etree.ElementTree import Element

from netres.html import tex
from netres.html.fonts import as_drawn
from netres.html.tex import UnreadFormula

_MOST_DEPTH = 100
_FONTS = {"double-struck": "mathbb", "script": "mathcal", "fraktur": "mathfrak"}


def omml_tex(element: Element, depth: int = 0) -> str:
    """Returns the TeX of an <m:oMath>, or of any element in one."""
    if depth > _MOST_DEPTH:
        raise UnreadFormula("it is nested too deeply")
    name = element.tag.rpartition("}")[2]

    def each(tag: str, parent: Element = element) -> list[str]:
        return [omml_tex(child, depth + 1) for child in parent.iterfind(f"{{*}}{tag}")]

    def part(tag: str) -> str:
        return tex.join(each(tag))

    def option(tag: str, default: str = "") -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{tag}")
        return default if found is None else next(iter(found.attrib.values()), found.text or "on")

    match name:
        case "r":
            # In RTF and in Word's HTML, a run holds its text itself.
            holders = element.findall("{*}t") or [element]
            text = as_drawn("".join(text for one in holders for text in one.itertext()), "")
            if font := _FONTS.get(option("scr")):
                return tex.command(font, tex.symbols(text))
            if option("nor") in ("on", "1"):
                return tex.words(text)
            return tex.function(text) if option("sty") == "p" else tex.symbols(text)
        case "f" if option("type") == "noBar":
            return tex.matrix([[part("num")], [part("den")]])
        case "f":
            return tex.command("frac", part("num"), part("den"))
        case "rad":
            return tex.root(part("e"), part("deg"))
        case "sSub" | "sSup" | "sSubSup":
            return tex.scripts(part("e"), part("sub"), part("sup"))
        case "sPre":
            return tex.join([tex.scripts("", part("sub"), part("sup")), part("e")])
        case "nary":
            operator = tex.symbols(option("chr", "∫"))
            return tex.join([tex.scripts(operator, part("sub"), part("sup")), part("e")])
        case "d":
            separator = tex.symbols(option("sepChr", "|"))
            inside = tex.join(piece for one in each("e") for piece in (separator, one))
            left, right = option("begChr", "("), option("endChr", ")")
            return tex.fenced(left, inside.removeprefix(separator), right)
        case "fName":
            written = _children(element, depth)
            return tex.function(written) if written.isalpha() else written
        case "limLow":
            return tex.limits(part("e"), part("lim"))
        case "limUpp":
            return tex.limits(part("e"), "", part("lim"))
        case "acc":
            return tex.accent(part("e"), option("chr", "^"))
        case "bar" | "groupChr":
            mark = "¯" if name == "bar" else option("chr", "⏟")
            return tex.accent(part("e"), mark, under=option("pos") != "top")
        case "borderBox":
            return tex.command("boxed", part("e"))
        case "m":
            return tex.matrix([each("e", row) or [""] for row in element.iterfind("{*}mr")])
        case "eqArr":  # where & only marks the place at which lines align
            return tex.matrix([[line.replace(r"\&", "")] for line in each("e")])
        case "del" | "moveFrom":
            return ""
        case "phant" if option("show") in ("0", "off"):
            return ""
    return "" if name.endswith("Pr") else _children(element, depth)


def _children(element: Element, depth: int) -> str:
    return tex.join(omml_tex(child, depth + 1) for child in element)
