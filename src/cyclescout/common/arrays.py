"""Arrays as bytes: a line of JSON, then each array in NumPy's .npy format, all under zlib."""

import json
import zlib
from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray


def pack_arrays(head: Any, *arrays: NDArray[Any], level: int = 1) -> bytes:
    packed = BytesIO()
    packed.write(json.dumps([len(arrays), head]).encode() + b"\n")
    for array in arrays:
        np.save(packed, array, allow_pickle=False)
    return zlib.compress(packed.getvalue(), level)


def unpack_arrays(content: bytes) -> tuple[Any, list[NDArray[Any]]]:
    packed = BytesIO(zlib.decompress(content))
    count, head = json.loads(packed.readline())
    return head, [np.load(packed, allow_pickle=False) for _ in range(count)]
