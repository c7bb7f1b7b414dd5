"""A server whose clock is ahead by the seconds in the file that its first argument names."""

import mmap
import struct
import sys
import time

from roost.server.main import main

if __name__ == "__main__":
    with open(sys.argv[1], "rb") as file:
        ahead = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    main(clock=lambda: time.time() + struct.unpack("d", ahead)[0])
