"""The languages that Whisper knows, by its codes for them."""

import re

from clustering.errors import OptionError

_LISTED = """
    af:Afrikaans sq:Albanian am:Amharic ar:Arabic hy:Armenian as:Assamese az:Azerbaijani ba:Bashkir eu:Basque
    be:Belarusian bn:Bengali bs:Bosnian br:Breton bg:Bulgarian my:Burmese yue:Cantonese ca:Catalan zh:Chinese
    hr:Croatian cs:Czech da:Danish nl:Dutch en:English et:Estonian fo:Faroese fi:Finnish fr:French gl:Galician
    ka:Georgian de:German el:Greek gu:Gujarati ht:Haitian ha:Hausa haw:Hawaiian he:Hebrew hi:Hindi hu:Hungarian
    is:Icelandic id:Indonesian it:Italian ja:Japanese jw:Javanese kn:Kannada kk:Kazakh km:Khmer ko:Korean lo:Lao
    la:Latin lv:Latvian ln:Lingala lt:Lithuanian lb:Luxembourgish mk:Macedonian mg:Malagasy ms:Malay ml:Malayalam
    mt:Maltese mi:Maori mr:Marathi mn:Mongolian ne:Nepali no:Norwegian nn:Nynorsk oc:Occitan ps:Pashto fa:Persian
    pl:Polish pt:Portuguese pa:Punjabi ro:Romanian ru:Russian sa:Sanskrit sr:Serbian sn:Shona sd:Sindhi si:Sinhala
    sk:Slovak sl:Slovenian so:Somali es:Spanish su:Sundanese sw:Swahili sv:Swedish tl:Tagalog tg:Tajik ta:Tamil
    tt:Tatar te:Telugu th:Thai bo:Tibetan tr:Turkish tk:Turkmen uk:Ukrainian ur:Urdu uz:Uzbek vi:Vietnamese cy:Welsh
    yi:Yiddish yo:Yoruba
"""
LANGUAGES: dict[str, str] = dict(pair.split(":") for pair in _LISTED.split())
_CODES = {name.lower(): code for code, name in LANGUAGES.items()} | {"nb": "no", "jv": "jw", "fil": "tl"}


def language_code(text: str) -> str:
    """From a code, a tag such as "pt-BR", or an English name."""
    word = re.split("[-_]", text.strip().lower())[0]
    if (code := _CODES.get(word, word)) not in LANGUAGES:
        raise OptionError(f'Whisper does not know the language "{text}". Give a code, such as en, de or zh.')
    return code
