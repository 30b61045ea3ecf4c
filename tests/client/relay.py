"""A network that misbehaves on cue, between a client and a real server."""

import select
import socket
import socketserver
import threading
from collections import deque
from contextlib import suppress

LOSE_ANSWER, HANG, PASS = "lose the answer", "hang", "pass"


def answer(status, body=b"", **headers):
    """A fault that answers in the server's place."""
    lines = [f"HTTP/1.1 {status} X", f"Content-Length: {len(body)}", "Connection: close"]
    lines += [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    return "\r\n".join([*lines, "", ""]).encode() + body


def problem(status, **headers):
    return answer(status, b'{"title": "", "status": %d, "detail": "Not now."}' % status, **headers)


class Relay(socketserver.ThreadingTCPServer):
    """Each request meets the next of `faults`, and passes once there are none."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.upstream = ("127.0.0.1", port)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.faults, self.requests, self.connections = deque(), [], []
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def cut(self):
        for connection in self.connections:
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def close(self):
        self.shutdown()
        self.cut()
        self.server_close()


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        relay, client, fault = self.server, self.request, PASS
        relay.connections.append(client)
        with suppress(OSError), socket.create_connection(relay.upstream) as server:
            while True:
                source = select.select([client, server], [], [])[0][0]
                if not (data := source.recv(2**16)):
                    return
                if source is server:
                    if fault == LOSE_ANSWER:
                        return
                    client.sendall(data)
                    continue
                if (line := data.split(b"\r\n")[0]).endswith(b" HTTP/1.1"):
                    relay.requests.append(line.decode().removesuffix(" HTTP/1.1"))
                    fault = relay.faults.popleft() if relay.faults else PASS
                    if isinstance(fault, bytes):
                        client.sendall(fault)
                if fault in (PASS, LOSE_ANSWER):
                    server.sendall(data)
