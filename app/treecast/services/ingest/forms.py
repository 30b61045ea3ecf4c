"""The file in a multipart form."""

from io import BytesIO
from typing import BinaryIO

from python_multipart import FormParser
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import Field, File, parse_options_header

from treecast.errors import InvalidInput

_CHUNK_BYTES = 2**20


def is_form(content_type: str) -> bool:
    return content_type.lower().startswith("multipart/form-data")


def read_form(body: BinaryIO, content_type: str) -> bytes:
    """The content of the form's only field, `file`."""
    contents: list[bytes] = []

    def take(part: Field | File) -> None:
        name = (part.field_name or b"").decode(errors="replace")[:100]
        if name != "file":
            message = "unknown form field. Send the file as `file`, and options in the query"
            raise InvalidInput.of(name, message)
        if contents:
            raise InvalidInput.of("file", "send one file per request")
        if isinstance(part, Field):
            contents.append(part.value or b"")
        else:
            assert isinstance(part.file_object, BytesIO)
            contents.append(part.file_object.getvalue())

    try:
        boundary = parse_options_header(content_type)[1].get(b"boundary")
        parser = FormParser(
            "multipart/form-data",
            on_field=take,
            on_file=take,
            boundary=boundary,
            config={"MAX_MEMORY_FILE_SIZE": 2**62},
        )
        while chunk := body.read(_CHUNK_BYTES):
            parser.write(chunk)
        parser.finalize()
    except (FormParserError, ValueError) as error:
        raise InvalidInput(f"The multipart form is malformed: {error}.") from None
    if not contents:
        raise InvalidInput.of("file", "the form has no such field, or is cut off")
    return contents[0]
