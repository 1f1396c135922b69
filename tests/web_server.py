"""A web server on loopback whose answers a test sets."""

import contextlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class QuietHandler(BaseHTTPRequestHandler):
    def begin(self, status=200, **headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class Served:
    """Runs its `_server` for the length of a `with`."""

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Site(Served):
    """`pages[path]` is `(status, headers, body)`, or a function that is given the handler."""

    def __init__(self):
        self.pages, self.requests = {}, []
        site = self

        class Handler(QuietHandler):
            def do_GET(self):
                site.requests.append(self)
                page = site.pages.get(self.path, (404, {}, b""))
                with contextlib.suppress(ConnectionError):
                    if answer := page(self) if callable(page) else page:
                        self.answer(*answer)

            def do_PROPFIND(self):
                self.body = self.rfile.read(int(self.headers["Content-Length"]))
                self.do_GET()

            do_REPORT = do_PROPFIND

            def answer(self, status, headers, body):
                self.begin(status, **headers)
                self.wfile.write(body)

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def serve(self, path, body, status=200, **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.pages[path] = (status, named, body.encode() if isinstance(body, str) else body)
        return self.url + path
