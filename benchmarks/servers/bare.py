"""The least that FastAPI can do: one route that answers with the bytes of a file."""

import os
from pathlib import Path

from fastapi import FastAPI, Response

BODY = Path(os.environ["BODY_FILE"]).read_bytes()

app = FastAPI()


@app.get("/forecast")
async def forecast() -> Response:
    return Response(BODY, media_type="application/json")
