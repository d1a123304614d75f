"""The tables of FIPS 46-3, with bits counted from 0."""

from itertools import accumulate

from cyclescout.families.ciphers.symmetric.references import nibbles


def _from_zero(numbers: str) -> list[int]:
    return [int(number) - 1 for number in numbers.split()]


def _by_input(rows: str) -> list[int]:
    """The outer two of the six bits choose the row."""
    return [nibbles(rows.split()[x >> 4 & 2 | x & 1])[x >> 1 & 15] for x in range(64)]


SBOXES = [
    _by_input("E4D12FB83A6C5907 0F74E2D1A6CB9538 41E8D62BFC973A50 FC8249175B3EA06D"),
    _by_input("F18E6B34972DC05A 3D47F28EC01A69B5 0E7BA4D158C6932F D8A13F42B67C05E9"),
    _by_input("A09E63F51DC7B428 D709346A285ECBF1 D6498F30B12C5AE7 1AD069874FE3B52C"),
    _by_input("7DE3069A1285BC4F D8B56F03472C1AE9 A690CB7DF13E5284 3F06A1D8945BC72E"),
    _by_input("2C417AB6853FD0E9 EB2C47D150FA3986 421BAD78F9C5630E B8C71E2D6F09A453"),
    _by_input("C1AF92680D34E75B AF427C9561DE0B38 9EF528C3704A1DB6 432C95FABE17608D"),
    _by_input("4B2EF08D3C975A61 D0B7491AE35C2F86 14BDC37EAF680592 6BD814A7950FE23C"),
    _by_input("D2846FB1A93E50C7 1FD8A374C56B0E92 7B419CE206ADF358 21E74A8DFC90356B"),
]
LEFT_HALF = [first - 8 * column for first in (57, 59, 61, 63) for column in range(8)]
"""The first half of the initial permutation. The right half is the bits before these."""
EXPANSION = [(4 * box + bit - 1) % 32 for box in range(8) for bit in range(6)]
PERMUTATION = _from_zero("16 7 20 21 29 12 28 17 1 15 23 26 5 18 31 10 2 8 24 14 32 27 3 9 19 13 30 6 22 11 4 25")
FIRST_CHOICE = _from_zero(
    "57 49 41 33 25 17 9 1 58 50 42 34 26 18 10 2 59 51 43 35 27 19 11 3 60 52 44 36 "
    "63 55 47 39 31 23 15 7 62 54 46 38 30 22 14 6 61 53 45 37 29 21 13 5 28 20 12 4"
)
SECOND_CHOICE = _from_zero(
    "14 17 11 24 1 5 3 28 15 6 21 10 23 19 12 4 26 8 16 7 27 20 13 2 "
    "41 52 31 37 47 55 30 40 51 45 33 48 44 49 39 56 34 53 46 42 50 36 29 32"
)
TURNS = list(accumulate(1 if number in (0, 1, 8, 15) else 2 for number in range(16)))
"""How far the key's halves have turned by each round."""
