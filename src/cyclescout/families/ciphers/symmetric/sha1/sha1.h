/* SHA-1, as in FIPS 180-4. Its timing depends on the length alone. */
#ifndef CS_SYMMETRIC_SHA1_H
#define CS_SYMMETRIC_SHA1_H

#include "symmetric/common/hash.h"

extern const uint32_t cs_sha1_initial_state[5];

/* By the rounds in one pass of a loop. */
cs_compression cs_sha1_by_1, cs_sha1_by_80;

#endif
