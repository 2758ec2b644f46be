"""Runs an HTTP server in the background."""

import os
import signal
import socket
import socketserver
import threading
from http.server import BaseHTTPRequestHandler


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """Only errors are logged."""


class Server(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    request_queue_size = socket.SOMAXCONN


def serve(address: str, port: int, handler: type[Handler]) -> None:
    """Exits once the port is open, printing the PID of the child that serves it."""
    Server.address_family = socket.AF_INET6 if ":" in address else socket.AF_INET
    server = Server((address, port), handler)

    os.setsid()
    if child := os.fork():
        print(child)
        return

    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
    threading.Thread(target=server.serve_forever, args=[0.1]).start()
    signal.sigwait([signal.SIGTERM])
    server.shutdown()
    server.server_close()  # waits for the requests under way
