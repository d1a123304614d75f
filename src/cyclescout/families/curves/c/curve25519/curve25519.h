/* X25519, as in RFC 7748. Keys and secrets have 32 bytes, at any address. `programs.py` gives each workspace's size. */
#ifndef CS_CURVE25519_H
#define CS_CURVE25519_H

#include "curve/curve.h"

/* Any 32 bytes are a secret. The comb works on the Edwards curve, whose points map to those of the ladder. */
typedef cs_curve_outcome cs_x25519_generation(const cs_curve *c, uint8_t *public_key, const uint8_t *secret,
                                              uint32_t *workspace);
cs_x25519_generation cs_x25519_generate_by_ladder, cs_x25519_generate_by_comb;

/* A peer's value of small order gives all zeros, and is refused. */
cs_curve_outcome cs_x25519_agree(const cs_curve *c, uint8_t *shared, const uint8_t *secret, const uint8_t *peer,
                                 uint32_t *workspace);

/* Little-endian, in eight words. */
void cs_curve25519_read(uint32_t *r, const uint8_t *bytes);
void cs_curve25519_write(uint8_t *bytes, const uint32_t *a);

CS_INLINE void curve25519_read_secret(uint32_t *scalar, const uint8_t *bytes)
{
    cs_curve25519_read(scalar, bytes);
    scalar[0] &= ~7u;
    scalar[7] = (scalar[7] & 0x7fffffff) | 0x40000000;
}

#endif
