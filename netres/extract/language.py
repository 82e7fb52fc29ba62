"""Tells the language of a text: first by counting its scripts, and then by its trigrams."""

import re
from itertools import islice

from turbohtml.detect import detect_language

_SAMPLES = 6  # of a long text, spread evenly over it
_SAMPLE_CHARS = 400
_EAST_ASIAN = re.compile(r"[\u3041-\ud7a3]")
_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
_HANGUL = re.compile(r"[\uac00-\ud7a3]")
# Three words in a row are prose. Names, numbers and operators seldom stand so in code or a formula.
_WORD = r"[^\W\d_\u3040-\ud7a3]{2,}+"
_PROSE = re.compile(rf"(?<!\S){_WORD}(?:[,.]? {_WORD}){{2,}}")
_URL = re.compile(r"https?://\S+")
_MIN_CHARACTERS = 5  # of Chinese, Japanese or Korean
_MIN_SHARE = 0.01  # of the whole text, that those characters have
_WORDS_A_CHARACTER = 2  # at most so many words of other prose for each of them
# In a line or two the detector often mistakes English, which these words give away.
_ENGLISH = re.compile(r"\b(?:the|and|with|that|this|you|your|from|which|not|it|be|of|to)\b")
# These are a tenth of English prose, which then needs no detector.
_COMMONEST, _ENGLISH_SHARE = (" the ", " and ", " of ", " to ", " you ", " with "), 0.08
_MIN_LETTERS = 20
_SHORT_LETTERS = 200  # in a shorter text the detector must be certain
_MIN_CONFIDENCE = 0.2
# The detector's ISO 639-3 codes, and ours.
_PAIRS = (
    "afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da "
    "deu:de ell:el eng:en epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy "
    "ind:id ita:it jav:jv jpn:ja kan:kn kat:ka khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr "
    "mkd:mk mya:my nep:ne nld:nl nob:no ori:or pan:pa pes:fa pol:pl por:pt ron:ro rus:ru sin:si "
    "slk:sk slv:sl sna:sn spa:es srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr ukr:uk "
    "urd:ur uzb:uz vie:vi yid:yi zul:zu"
)
_CODES = dict(pair.split(":") for pair in _PAIRS.split())


def language_of(text: str) -> str | None:
    """Returns an ISO 639-1 code, or None if the text is too short or too mixed to tell."""
    if len(text) > _SAMPLES * _SAMPLE_CHARS:
        starts = (len(text) * part // _SAMPLES for part in range(_SAMPLES))
        text = "\n".join(text[start : start + _SAMPLE_CHARS] for start in starts)
    text = _URL.sub("", text)
    if not text.isascii() and (code := _by_script(text)):
        return code
    if len(text) > _SAMPLE_CHARS and sum(map(text.count, _COMMONEST)) > _ENGLISH_SHARE * max(
        text.count(" "), len(text) / 8
    ):
        return "en"
    letters = len(list(islice(filter(str.isalpha, text), _SHORT_LETTERS)))
    found = detect_language(text)
    # A list of names or keywords tells as little as a short text does.
    is_list = found.script == "Latin" and sum(map(len, _PROSE.findall(text))) < _SHORT_LETTERS
    is_short = letters < _SHORT_LETTERS or is_list
    if is_short and found.script == "Latin" and len({*_ENGLISH.findall(text.lower())}) > 1:
        return "en"
    if letters < _MIN_LETTERS or found.confidence < (1 if is_short else _MIN_CONFIDENCE):
        return None
    return _CODES.get(found.language or "")


def _by_script(text: str) -> str | None:
    """The detector takes the script with the most letters, which in a lecture may be the code's."""
    if not _EAST_ASIAN.search(text):
        return None
    han, kana, hangul = (len(script.findall(text)) for script in (_HAN, _KANA, _HANGUL))
    characters = han + kana + hangul
    if characters < max(_MIN_CHARACTERS, _MIN_SHARE * len(text)):
        return None
    if sum(run.count(" ") + 1 for run in _PROSE.findall(text)) > _WORDS_A_CHARACTER * characters:
        return None
    if hangul > han + kana:
        return "ko"
    return "ja" if kana > han / 10 else "zh"
