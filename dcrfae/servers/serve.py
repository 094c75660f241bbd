"""A parser behind the REST protocol of UDPipe."""

import threading

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from dcrfae.core.errors import InputError, unknown
from dcrfae.pipeline import udpipe
from dcrfae.pipeline.parser import Parser

MOST_BYTES = 8 << 20


def application(parser: Parser, name: str, max_words: int, draft: bool) -> FastAPI:
    app, lock = FastAPI(docs_url=None, redoc_url=None, openapi_url=None), threading.Lock()

    def processed(fields: dict[str, str]) -> str:
        with lock:
            return udpipe.process(parser, fields, max_words, draft)

    @app.api_route("/models", methods=["GET", "POST"])
    def models() -> Response:
        return JSONResponse({"models": {name: list(udpipe.PARTS)}, "default_model": name})

    @app.api_route("/process", methods=["GET", "POST"])
    async def process(request: Request) -> Response:
        fields = dict(request.query_params)
        async with request.form(max_part_size=MOST_BYTES) as form:
            for key, value in form.items():
                fields[key] = value if isinstance(value, str) else _text(await value.read(), key)
        # As in UDPipe, a name may be cut short at a hyphen.
        if (wanted := fields.get("model")) and not f"{name}-".startswith(f"{wanted}-"):
            raise unknown("model", wanted[:80], [name])
        result = await run_in_threadpool(processed, fields)
        return JSONResponse({"model": name, "acknowledgements": [_CREDIT], "result": result})

    @app.exception_handler(InputError)
    @app.exception_handler(HTTPException)
    def refuse(_: Request, error: Exception) -> Response:
        if isinstance(error, HTTPException):
            return PlainTextResponse(f"{error.detail}\n", error.status_code)
        return PlainTextResponse(f"{error}\n", 400)

    return app


_CREDIT = "Parsed by dcrfae. Its CREDITS.md names the treebanks that its weights come from."


def _text(content: bytes, key: str) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{key}, line {line}: not UTF-8") from None
