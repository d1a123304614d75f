/* SHA-512, as in FIPS 180-4. Its timing depends on the length alone. */
#ifndef CS_SYMMETRIC_SHA512_H
#define CS_SYMMETRIC_SHA512_H

#include "symmetric/common/hash.h"

extern const uint64_t cs_sha512_initial_state[8], cs_sha512_constants[80];

/* By the rounds in one pass of the loop, and the messages at once. */
cs_compression cs_sha512_by_1_of_1, cs_sha512_by_8_of_1, cs_sha512_by_1_of_2, cs_sha512_by_8_of_2;

#endif
