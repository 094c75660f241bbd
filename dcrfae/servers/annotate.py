"""The editor's page, and the requests that it makes. docs/reference/servers.md lists them."""

from pathlib import Path
from urllib.parse import quote

from fastapi import FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from dcrfae.core.errors import InputError
from dcrfae.editing import views
from dcrfae.editing.cells import Clash
from dcrfae.editing.editor import Change, Edit, Editor
from dcrfae.editing.treebank import Conflict

MOST_BYTES = 1 << 20

_PAGE = Path(__file__).with_name("page")


class Wanted(BaseModel):
    key: str | None = None  # None is the sentence that is most worth correcting
    after: str | None = None


class Editing(BaseModel):
    key: str
    version: str
    edit: Edit


class Restoring(BaseModel):
    keys: list[str]
    versions: list[str]
    texts: list[str]


def application(editor: Editor) -> FastAPI:
    app = FastAPI(docs_url=None, redoc_url=None, openapi_url=None)

    @app.get("/api/status")
    def status() -> Response:
        with editor.locked():
            return JSONResponse(views.status(editor))

    @app.post("/api/show")
    def show(wanted: Wanted) -> Response:
        with editor.locked():
            outcome = editor.show(wanted.key or editor.next_key(wanted.after))
            return JSONResponse(views.sentence_view(editor, outcome))

    @app.post("/api/edit")
    def edit(own: Editing) -> Response:
        with editor.locked():
            outcome = editor.edit(own.key, own.version, own.edit)
            return JSONResponse(views.sentence_view(editor, outcome))

    @app.post("/api/restore")
    def restore(own: Restoring) -> Response:
        with editor.locked():
            outcome = editor.restore(Change(own.keys, own.versions, own.texts))
            return JSONResponse(views.sentence_view(editor, outcome))

    @app.get("/api/options")
    def options(key: str) -> Response:
        with editor.locked():
            return JSONResponse(views.options(editor, key))

    @app.get("/api/values")
    def values() -> Response:
        with editor.locked():
            return JSONResponse(views.values(editor))

    @app.get("/api/sentences")
    def sentences(
        query: str = "", column: str = "", state: str = "", start: int = Query(0, ge=0)
    ) -> Response:
        with editor.locked():
            return JSONResponse(views.sentence_list(editor, query, column, state, start))

    @app.get("/api/slips")
    def slips() -> Response:
        with editor.locked():
            return JSONResponse(views.slip_list(editor))

    @app.get("/api/progress")
    def progress() -> Response:
        with editor.locked():
            return JSONResponse(views.progress(editor))

    @app.get("/api/export/finished")
    def finished() -> Response:
        with editor.locked():
            return _download(
                views.finished_text(editor), f"{editor.treebank.path.stem}-finished.conllu"
            )

    @app.get("/api/export/parser")
    def parser() -> Response:
        return _download(editor.learned.saved, f"{editor.treebank.path.stem}.model")

    @app.exception_handler(InputError)
    @app.exception_handler(OSError)
    @app.exception_handler(RequestValidationError)
    def refuse(_: Request, error: Exception) -> Response:
        if isinstance(error, OSError):
            cause = f"{editor.treebank.path} cannot be written or read: {error.strerror}."
            return JSONResponse({"kind": "disk", "message": cause}, 507)
        kinds: dict[type, tuple[str, int]] = {Conflict: ("conflict", 409), Clash: ("clash", 400)}
        kind, code = kinds.get(type(error), ("refused", 400))
        message = str(error) if isinstance(error, InputError) else "The request is malformed."
        return JSONResponse({"kind": kind, "message": message}, code)

    app.mount("/", StaticFiles(directory=_PAGE, html=True))
    return app


def _download(content: bytes, name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(content, media_type="application/octet-stream", headers=headers)
