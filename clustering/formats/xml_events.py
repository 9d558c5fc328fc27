"""XML as a stream of events through defusedxml, so that no entity is expanded and no tree is built."""

from typing import Any
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from clustering.errors import LabelError
from clustering.formats.source import RawFile
from clustering.formats.times import quoted


def parse_xml(file: RawFile, collector: Any) -> Any:
    """Tell the collector's `start`, `data` and `end` of the document, and return what its `close` gives."""
    file.check_pieces(b"<", b"=")
    if "<!ATTLIST" in file.text or "<!ENTITY" in file.text:
        raise LabelError("its DOCTYPE defines entities or attributes, which can expand without limit.")
    parser = XMLParser(target=collector)
    try:
        parser.feed(file.text.lstrip())
        return parser.close()
    except (ParseError, DefusedXmlException) as error:
        raise LabelError(f"it is not well-formed XML ({error}).") from error
    except KeyError as error:
        raise LabelError(f"the document lacks {quoted(error.args[0])}.") from error
