"""A network camera on loopback that can be made to stall, drop out, freeze or go black."""

import socket
import threading
import time
from collections import deque
from contextlib import suppress
from fractions import Fraction
from types import SimpleNamespace

import av
import cv2
import numpy as np

from tests.support.running import wait_until


class Camera:
    """Sends JPEG pictures with true timestamps, as Matroska over HTTP. Between clips it shows the last picture.

    `pace` is called before each frame; by default it waits for the frame's time.
    """

    def __init__(self, picture, fps=30, pace=None):
        self.picture, self.sent = picture, 0
        self.stalled = self.down = self.frozen = False
        self._fps, self._pace = fps, pace or (lambda: time.sleep(1 / fps))
        self._clips = deque()
        self._closed = False
        self._server = socket.create_server(("127.0.0.1", 0))
        self._server.settimeout(0.1)
        self.url = f"http://viewer:hunter2@127.0.0.1:{self._server.getsockname()[1]}/table.mkv"
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._closed = True
        self._thread.join()
        self._server.close()

    def play(self, frames):
        """Returns when the last of them has been sent."""
        self._clips.append(frame.image for frame in frames)
        wait_until(lambda: not self._clips)

    def _serve(self):
        while not self._closed:
            with suppress(OSError, av.FFmpegError), self._server.accept()[0] as viewer:
                viewer.settimeout(30)
                viewer.recv(4096)
                if not self.down:
                    viewer.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: video/x-matroska\r\n\r\n")
                    self._stream(SimpleNamespace(write=viewer.sendall))

    def _stream(self, wire):
        options = {"live": "1", "cluster_time_limit": "0", "flush_packets": "1"}
        with av.open(wire, "w", format="matroska", options=options) as container:
            track = container.add_stream("mjpeg", rate=self._fps)
            track.pix_fmt, (track.height, track.width) = "yuvj420p", self.picture.shape[:2]
            tick = 0
            while not (self._closed or self.down):
                self._pace()
                tick += 1
                if not self.stalled:
                    packet = av.Packet(
                        cv2.imencode(".jpg", self._next_picture(), [cv2.IMWRITE_JPEG_QUALITY, 92])[1].tobytes()
                    )
                    packet.stream, packet.time_base, packet.pts, packet.dts = track, Fraction(1, self._fps), tick, tick
                    container.mux(packet)
                    self.sent += 1

    def _next_picture(self):
        while self._clips and not self.frozen:
            if (picture := next(self._clips[0], None)) is not None:
                self.picture = picture
                return picture
            self._clips.popleft()
        if self.frozen:
            return self.picture
        # A real sensor never gives the same picture twice.
        picture = self.picture.copy()
        picture[:16, :16] = np.uint8(self.sent % 8 * 4)
        return picture
