"""One layer of a transform on two words, or two layers on four, in which two products share a reduction."""

from collections.abc import Sequence

from scripts.kernels.core.program import Value
from scripts.kernels.lattices.rings import Ring


def forward_twiddles(ring: type[Ring], node: int, radix: int) -> list[int]:
    parent = ring.zeta(node)
    if radix == 2:
        return [parent]
    left, right = ring.zeta(2 * node), ring.zeta(2 * node + 1)
    return [parent, left, left * parent, right, -right * parent]


def forward(ring: Ring, words: Sequence[Value], twiddles: Sequence[Value]) -> Sequence[Value]:
    if len(words) == 2:
        return ring.butterfly(words[0], ring.combination([(words[1], twiddles[0])]))
    a, b, c, d = words
    left = ring.combination([(b, twiddles[1]), (d, twiddles[2])])
    right = ring.combination([(b, twiddles[3]), (d, twiddles[4])])
    total, difference = ring.butterfly(a, ring.combination([(c, twiddles[0])]))
    return *ring.butterfly(total, left), *ring.butterfly(difference, right)


def inverse_twiddles(ring: type[Ring], node: int, radix: int) -> list[int]:
    """Those of the first node also undo the doubling in every layer, and the factor of a product."""
    parent = pow(ring.zeta(node), -1, ring.modulus)
    if radix == 2:
        return [parent]
    left, right = (pow(ring.zeta(child), -1, ring.modulus) for child in (2 * node, 2 * node + 1))
    twiddles = [parent, left, right, left * parent, -right * parent]
    scale = pow(ring.words * ring.product_factor, -1, ring.modulus)
    return [scale * twiddle for twiddle in (*twiddles, 1)] if node == 1 else twiddles


def inverse(ring: Ring, words: Sequence[Value], twiddles: Sequence[Value]) -> Sequence[Value]:
    if len(words) == 2:
        overflows = sum(word.bound for word in words) > ring.coefficient_max
        total, difference = ring.butterfly(*(map(ring.reduced, words) if overflows else words))
        return total, ring.combination([(difference, twiddles[0])])
    (left_total, left), (right_total, right) = ring.butterfly(*words[:2]), ring.butterfly(*words[2:])
    a, c = ring.butterfly(left_total, right_total)
    for scale in twiddles[5:]:
        a = ring.combination([(a, scale)])
    c = ring.combination([(c, twiddles[0])])
    b = ring.combination([(left, twiddles[1]), (right, twiddles[2])])
    return a, b, c, ring.combination([(left, twiddles[3]), (right, twiddles[4])])
