/* ChaCha20, as in RFC 8439. Its timing depends on the length alone. */
#ifndef CS_SYMMETRIC_CHACHA20_H
#define CS_SYMMETRIC_CHACHA20_H

#include "symmetric/common/stream.h"

/* The state, without its four constants. */
typedef struct {
    uint32_t key[8], counter, nonce[3];
} cs_chacha20;

/* The count of blocks starts at zero. */
cs_stream_setup cs_chacha20_set_key;

/* By the rounds in one pass of the loop. A block that is begun counts as used. */
cs_stream_function cs_chacha20_by_2, cs_chacha20_by_20;

CS_INLINE void cs_chacha20_seek(cs_chacha20 *chacha, const uint8_t *nonce, uint32_t counter)
{
    chacha->counter = counter;
    CS_UNROLL_BY(3)
    for (unsigned i = 0; i < 3; i++)
        chacha->nonce[i] = cs_load_le32(nonce + 4 * i);
}

#endif
