/*
 * ECDH and ECDSA on P-256 and P-384, as in SP 800-56A and FIPS 186-5. Numbers are big-endian, of 4 n bytes. A public
 * key is the byte 4, x and y; a signature is r and s. They may stand at any address.
 *
 * After the identity, the curve's constants are the element b, and the prime less the order as a plain number.
 * `programs.py` gives each workspace's size.
 */
#ifndef CS_WEIERSTRASS_H
#define CS_WEIERSTRASS_H

#include "curve/curve.h"

/* A secret that is not from 1 to the order less 1 is a bad key. The time shows nothing else of it. */
cs_curve_outcome cs_ecdh_generate(const cs_curve *c, uint8_t *public_key, const uint8_t *secret, uint32_t *workspace);

/* A peer's value that is no point of the curve is refused. */
cs_curve_outcome cs_ecdh_agree(const cs_curve *c, uint8_t *shared, const uint8_t *secret, const uint8_t *peer,
                               uint32_t *workspace);

/* For public data. With a comb, the key is its table, which is aligned to 4 bytes and is trusted. */
void cs_ecdsa_verify(const cs_curve *c, uint8_t *outcome, const uint8_t *key, const uint8_t *digest,
                     size_t digest_bytes, const uint8_t *signature, uint32_t *workspace);

/* Takes the first 4 n bytes of a longer string, as ECDSA does of a digest. */
void cs_weierstrass_read(uint32_t *r, size_t n, const uint8_t *bytes, size_t length);
void cs_weierstrass_write(uint8_t *bytes, const uint32_t *a, size_t n);

/* Each says whether what it read is valid. A point's scratch is two elements. */
bool cs_weierstrass_read_scalar(const cs_curve *c, uint32_t *r, const uint8_t *bytes);
bool cs_weierstrass_read_point(const cs_curve *c, uint32_t *entry, const uint8_t *bytes, uint32_t *scratch);

/* Leaves x and y as plain numbers, each in its element's place. The inversion's scratch follows the point. */
void cs_weierstrass_finish(const cs_curve *c, uint32_t *point);

/* From P in the first entry, for 2 points or more. The scratch is points + 2 elements, and then the inversion's. */
cs_curve_expansion cs_weierstrass_odd_multiples;

#endif
