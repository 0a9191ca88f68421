"""A TCP relay on loopback that can go silent, as a cut cable does."""

import contextlib
import socket
import threading

from real_kafka import free_port


class Cable:
    def __init__(self):
        self.far_port = free_port()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.is_whole = threading.Event()
        self.is_whole.set()
        threading.Thread(target=self.accept, daemon=True).start()

    def broker_properties(self, port):
        """Give a broker a second listener, which its clients reach only through the cable."""
        others = f"PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:@CONTROLLER_PORT@"
        return [
            f"listeners={others},FAR://127.0.0.1:{self.far_port}",
            f"advertised.listeners={others},FAR://{self.address}",
            "listener.security.protocol.map=CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,FAR:PLAINTEXT",
        ]

    def cut(self):
        """What is sent meanwhile arrives once it is mended."""
        self.is_whole.clear()

    def mend(self):
        self.is_whole.set()

    def accept(self):
        while True:
            near, _ = self.listener.accept()
            threading.Thread(target=self.connect, args=(near,), daemon=True).start()

    def connect(self, near):
        with near, contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.far_port)) as far:
            threading.Thread(target=self.relay, args=(far, near), daemon=True).start()
            self.relay(near, far)

    def relay(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                self.is_whole.wait()
                target.sendall(data)
            self.is_whole.wait()
            target.shutdown(socket.SHUT_RDWR)
