/* Blowfish. Its S-boxes depend on the key, so they stand in RAM, and are indexed by secret bytes. */
#ifndef CS_SYMMETRIC_BLOWFISH_H
#define CS_SYMMETRIC_BLOWFISH_H

#include "symmetric/common/rounds.h"

/* The state is as many words: the round keys, in the order of their use, and then four S-boxes. */
enum { CS_BLOWFISH_KEYS = 18, CS_BLOWFISH_WORDS = CS_BLOWFISH_KEYS + 4 * 256 };
extern const uint32_t cs_blowfish_pi[CS_BLOWFISH_WORDS];

#endif
