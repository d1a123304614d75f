/* SHA-384, as in FIPS 180-4. Its table is one of SHA-512 with another first state, so `digest_bytes` is 64 there. */
#ifndef CS_SYMMETRIC_SHA384_H
#define CS_SYMMETRIC_SHA384_H

#include "symmetric/sha512/sha512.h"

enum { CS_SHA384_BYTES = 48 };

extern const uint64_t cs_sha384_initial_state[8];

/* As cs_hash_message, with digests of CS_SHA384_BYTES. */
void cs_sha384_message(const cs_hash *hash, const cs_message *message, uint8_t *output, uint8_t *workspace);

#endif
