"""One client of a holder. Nothing here blocks, so no client can hold up another."""

import _socket
import os
from collections.abc import Callable, Iterator

from roost.holder import frames, protocol
from roost.holder.loop import Loop
from roost.model.errors import Refusal, refusal_for

_ENOUGH_UNSENT = 256 * 1024


class Connection:
    def __init__(self, loop: Loop, descriptor: int) -> None:
        self._loop = loop
        self._descriptor = descriptor
        self._decoder = frames.Decoder(frames.LARGEST_REQUEST)
        self._unsent = bytearray()
        self._source: Iterator[bytes] | None = None
        self._is_finished = False
        self.is_open = True
        self.on_frame: Callable[[int, bytes], None] = lambda kind, payload: None
        self.on_all_sent: Callable[[], None] = lambda: None
        self.on_close: list[Callable[[], None]] = []
        os.set_blocking(descriptor, False)
        loop.readers[descriptor] = self._receive

    @property
    def backlog(self) -> int:
        return len(self._unsent)

    def send(self, frame: bytes) -> int:
        """Returns the backlog."""
        if self._is_finished:
            return 0
        if self._unsent:
            self._unsent += frame
        elif (count := self._write(frame)) < len(frame):
            self._unsent += memoryview(frame)[count:]
            self._loop.writers[self._descriptor] = self._go_on
        return len(self._unsent)

    def finish(self, frame: bytes) -> None:
        """Send a last frame. The client hangs up once it has read that."""
        self.send(frame)
        self._source, self._is_finished = None, True

    def done(self, reply: bytes = b"") -> None:
        self.finish(frames.pack(frames.DONE, reply))

    def stream(self, source: Iterator[bytes]) -> None:
        """Send what `source` yields as fast as the client reads. After an empty batch it waits for `wake`."""
        self._source = source
        self.wake()

    def wake(self) -> None:
        if self.is_open and self._source:
            self._loop.writers[self._descriptor] = self._go_on

    def close(self) -> None:
        if self.is_open:
            self.is_open = False
            self._source, self._is_finished = None, True
            self._unsent.clear()
            self._loop.forget(self._descriptor)
            _socket.close(self._descriptor)
            for callback in self.on_close:
                callback()

    def _receive(self) -> None:
        try:
            chunk = os.read(self._descriptor, 65536)
        except BlockingIOError:
            return
        except OSError:
            chunk = b""
        if not chunk:
            self.close()
            return
        try:
            for kind, payload in self._decoder.feed(chunk):
                self.on_frame(kind, payload)
        except Refusal as refusal:
            self._refuse(refusal)
        except OSError as error:
            self._refuse(refusal_for(error, "the process's record"))
        except protocol.MALFORMED as problem:
            self._refuse(protocol.not_understood(repr(problem)))

    def _refuse(self, refusal: Refusal) -> None:
        self.finish(protocol.refused(refusal))
        self.on_frame = lambda kind, payload: None
        self._decoder = frames.Decoder(frames.LARGEST_REQUEST)

    def _write(self, data: bytes | bytearray) -> int:
        try:
            return os.write(self._descriptor, data)
        except BlockingIOError:
            return 0
        except OSError:
            # It has gone. What it said before that is still to be read, and then it is closed.
            self._source, self._is_finished = None, True
            return len(data)

    def _go_on(self) -> None:
        del self._unsent[: self._write(self._unsent)]
        if not self._unsent:
            del self._loop.writers[self._descriptor]
        if self._source and len(self._unsent) < _ENOUGH_UNSENT:
            batch = next(self._source, None)
            if batch is None:
                self._source = None
            elif batch:
                self.send(batch)
                self.wake()
        if not self._unsent and not self._source:
            self.on_all_sent()
