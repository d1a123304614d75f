/*
 * Blinds the base and the exponent, modulo one prime p, without an inversion. For random r and k,
 *
 *     y = x r^(e - 1)   and   x^d = y (y r)^(d - 1 + k (p - 1)).
 *
 * Random bytes that p divides, such as all zeros, give a wrong result, which the check refuses.
 */
#include "pk/pk.h"

enum { K_LIMBS = CS_PK_BLINDING_BYTES / CS_LIMB_BYTES };

CS_ROUTINE void cs_pk_blinded(cs_limb *x, const cs_pk_key *half, const cs_pk_request *request, const cs_ring *ring,
                              cs_limb *scratch)
{
    CS_TRACE((), ());
    const cs_power_method *power = request->program->power;
    const cs_exponent *e = request->key->public_key->exponent;
    size_t n = ring->limbs, random_limbs = cs_pk_limbs_for_bytes(request->length), e_limbs = cs_limbs_for(e->bits);

    /* Both e and d are odd, so clearing a bit subtracts 1. */
    cs_limb *y = scratch, *r = y + ring->digits, *even = r + ring->digits;
    cs_mp_from_bytes(even, request->random, request->length);
    cs_ring_remainder(r, even, random_limbs, 0, ring, even + random_limbs);
    ring->method->enter(r, ring, even);
    cs_mp_copy(y, r, ring->digits);
    cs_mp_copy(even, e->value, e_limbs);
    even[0] ^= 1;
    cs_power_binary(y, &(cs_exponent){even, e->bits}, NULL, ring, even + e_limbs);
    cs_ring_multiply(y, y, x, ring, even);
    cs_ring_multiply(x, y, r, ring, even);

    cs_limb k[K_LIMBS], *d = r, *order = d + n + K_LIMBS;
    cs_mp_from_bytes(k, request->random + request->length + (half == request->key->q) * sizeof k, sizeof k);
    k[0] |= 1; /* so that the exponent is never zero */
    cs_mp_copy(order, ring->modulus->value, n);
    cs_mp_copy(d, half->exponent->value, n);
    order[0] ^= 1;
    d[0] ^= 1;
    for (size_t i = 0; i < K_LIMBS; i++)
        d[n + i] = ring->method->row(d + i, order, n, k[i]);
    power->power(x, &(cs_exponent){d, ring->modulus->bits + 8 * sizeof k}, power, ring, order);
    cs_ring_multiply(x, x, y, ring, order);
}
