"""A local TCP proxy between the browser and the server, which a test can cut or slow down."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


class Cable:
    def __init__(self, server):
        self.loses_replies = False  # to actions, which the server still receives
        self.n_lost_replies = 0
        self._server = ("127.0.0.1", urlsplit(server).port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets, self._is_cut, self._lock = [], False, threading.Lock()
        self._flowing = threading.Event()
        self._flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    @contextmanager
    def cut(self):
        self._disconnect()
        yield
        self._is_cut = False

    @contextmanager
    def delayed(self):
        """What the server says arrives only after the block."""
        self._flowing.clear()
        yield
        self._flowing.set()

    def close(self):
        self._disconnect()
        self._flowing.set()
        _hang_up(self._listener)

    def _disconnect(self):
        with self._lock:
            self._is_cut = True
            _hang_up(*self._sockets)
            self._sockets.clear()

    def _accept(self):
        with suppress(OSError):
            while True:
                browser, _ = self._listener.accept()
                with self._lock:
                    if self._is_cut:
                        _hang_up(browser)
                    else:
                        self._connect(browser)

    def _connect(self, browser):
        server = socket.create_connection(self._server)
        self._sockets += browser, server
        has_action = threading.Event()
        for carry in (self._carry_requests, self._carry_replies):
            threading.Thread(target=carry, args=(browser, server, has_action), daemon=True).start()

    def _carry_requests(self, browser, server, has_action):
        with suppress(OSError):
            while data := browser.recv(65536):
                if data.startswith(b"POST /actions"):
                    has_action.set()
                server.sendall(data)
        _hang_up(browser, server)

    def _carry_replies(self, browser, server, has_action):
        with suppress(OSError):
            while data := server.recv(65536):
                if self.loses_replies and has_action.is_set():
                    self.n_lost_replies += 1
                    break
                self._flowing.wait()
                browser.sendall(data)
        _hang_up(browser, server)


def _hang_up(*sockets):
    for one in sockets:
        with suppress(OSError):
            one.shutdown(socket.SHUT_RDWR)
        one.close()
