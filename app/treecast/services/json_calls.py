"""Call a service on a JSON body, bytes in and bytes out, so that a subprocess can do it all."""

from codecs import BOM_UTF8
from collections.abc import Callable
from typing import Any, TypeVar

import orjson
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from treecast.contract.base import Input
from treecast.store.database import Database

Body = TypeVar("Body", bound=Input)


def call_with_json(
    _: Database, service: Callable[[Body], Any], contract: type[Body], body: bytes
) -> bytes | list[ErrorDetails]:
    """The service's answer, or what is wrong with the body. NaN is written as null."""
    try:
        request = contract.model_validate_json(body.removeprefix(BOM_UTF8))
    except ValidationError as error:
        return error.errors(include_url=False, include_context=False, include_input=False)
    return orjson.dumps(service(request), option=orjson.OPT_SERIALIZE_NUMPY)
