/* SHA-256, as in FIPS 180-4. Its timing depends on the length alone. */
#ifndef CS_SYMMETRIC_SHA256_H
#define CS_SYMMETRIC_SHA256_H

#include "symmetric/common/hash.h"

extern const uint32_t cs_sha256_initial_state[8], cs_sha256_constants[64];

/* By the rounds in one pass of the loop. */
cs_compression cs_sha256_by_1, cs_sha256_by_16, cs_sha256_by_64;

#endif
