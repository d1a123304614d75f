"""DES's S-boxes with the permutation folded in, its choice of key bits, and the wiring of a bitsliced round."""

from collections import defaultdict
from textwrap import fill

from cyclescout.families.ciphers.symmetric.des import standard
from cyclescout.families.ciphers.symmetric.generation import c_array

_HEAD = '#include "symmetric/des/des.h"\n'


def _scattered(box: int, index: int) -> int:
    """As `lookup.h` keeps a half: its first bit is bit 3, and an S-box's first input is its index's lowest bit."""
    value = standard.SBOXES[box][int(f"{index:06b}"[::-1], 2)]
    return sum((value >> 3 - bit & 1) << (standard.PERMUTATION.index(4 * box + bit) + 3) % 32 for bit in range(4))


def _round_key_word(parity: int) -> str:
    """Bits that move equally far share one shift."""
    masks: dict[tuple[str, int], int] = defaultdict(int)
    for box in range(parity, 8, 2):
        for bit in range(6):
            half, source = divmod(standard.SECOND_CHOICE[6 * box + bit], 28)
            place = 8 * (box // 2) + 2 + bit
            masks["cd"[half], place - source] |= 1 << place
    terms = (f"({half}~{'<<' if by >= 0 else '>>'}~{abs(by)}~&~{mask:#x})" for (half, by), mask in masks.items())
    text = fill(" | ".join(terms), 119, initial_indent=f"    key[{parity}] = ", subsequent_indent=" " * 13)
    return text.replace("~", " ") + ";\n"


def _sliced_box(box: int) -> str:
    """Inputs and outputs are listed from the least significant."""

    def slice_of(bit: int) -> int:
        return standard.LEFT_HALF[bit] ^ 7

    def mask_of(bit: int) -> int:
        return bit + 28 if bit >= 28 else bit

    places = range(6 * box + 5, 6 * box - 1, -1)
    inputs = (f"IN({slice_of(standard.EXPANSION[at])}, {mask_of(standard.SECOND_CHOICE[at])})" for at in places)
    outputs = (slice_of(standard.PERMUTATION.index(4 * box + bit)) for bit in (3, 2, 1, 0))
    return f"BOX({box}, {', '.join(map(str, outputs))}, {', '.join(inputs)})\n"


def _xbox_maps() -> list[list[int]]:
    """Between a block as a little-endian word, and its right half below its left one, as `lookup.h` keeps them."""
    initial = [(standard.LEFT_HALF[(place - 3) % 32] - (place < 32)) ^ 7 for place in range(64)]

    def byte_map(sources: list[int], byte: int) -> int:
        return sum(source << 6 * bit for bit, source in enumerate(sources[8 * byte : 8 * byte + 8]))

    final = list(map(initial.index, range(64)))
    return [[byte_map(permutation, byte) for byte in range(8)] for permutation in (initial, final)]


def files() -> dict[str, str]:
    boxes = [[_scattered(box, index) for index in range(64)] for box in range(8)]
    wide_boxes = [[box[byte >> 2] for byte in range(256)] for box in boxes]
    return {
        "tables.c": _HEAD
        + c_array("uint32_t", "cs_des_boxes", boxes)
        + c_array("uint8_t", "cs_des_key_bits", [bit ^ 7 for bit in standard.FIRST_CHOICE])
        + c_array("uint8_t", "cs_des_turns", standard.TURNS),
        "extended_tables.c": '#include "symmetric/common/extended.h"\n'
        + _HEAD
        + f"\n#if CS_SBOX{c_array('CS_SBOX_TABLE uint32_t', 'cs_des_wide_boxes', wide_boxes)}#endif\n"
        + f"\n#if CS_XBOX{c_array('uint64_t', 'cs_des_maps', _xbox_maps())}#endif\n",
        "round_key.h": _HEAD
        + "\n/* From the key's halves, first bit lowest: a word for the even S-boxes, and one for the odd ones. */\n"
        + "CS_INLINE void choose_round_key(uint32_t key[2], uint32_t c, uint32_t d)\n"
        + f"{{\n{_round_key_word(0)}{_round_key_word(1)}}}\n",
        "wiring.h": "/* Each S-box, the slices that its outputs go to, and the slice and key mask of each input. */\n"
        + "".join(map(_sliced_box, range(8))),
    }
