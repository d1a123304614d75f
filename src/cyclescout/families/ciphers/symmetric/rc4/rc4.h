/*
 * RC4, over a permutation of `cell`s, which it indexes by secrets. The including file defines that type, and
 * NAME(part) to name the routines.
 */
#include "symmetric/common/extended.h"
#include "symmetric/common/rounds.h"
#include "symmetric/common/stream.h"

typedef struct {
    uint32_t i, j;
    cell cells[256];
} rc4_context;

CS_ROUTINE void NAME(key)(void *context, const uint8_t *key, size_t key_bytes, const uint8_t *iv)
{
    CS_TRACE((), ());
    (void)iv;
    rc4_context *const rc4 = context;
    cell *const s = rc4->cells;
    rc4->i = rc4->j = 0;
    CS_UNROLL_BY(4)
    for (size_t i = 0; i < 256; i++)
        s[i] = (cell)i;
    CS_ROLLED
    for (size_t i = 0, j = 0, at = 0; i < 256; i++) {
        const cell taken = s[i];
        j = (j + taken + key[at++]) & 0xff;
        at &= -(size_t)(at != key_bytes);
        s[i] = s[j];
        s[j] = taken;
    }
}

CS_INLINE uint32_t next_byte(cell *s, size_t *i, size_t *j)
{
    const cell a = s[*i = (*i + 1) & 0xff], b = s[*j = (*j + a) & 0xff];
    s[*i] = b;
    s[*j] = a;
    return s[(a + b) & 0xff];
}

/*
 * With SBOX the entries, j and the result are four times their value, so that j's address takes no shift. A core that
 * holds loads behind stores cannot read the next entry until it has that address.
 */
CS_INLINE uint32_t next_by_sbox(uint32_t *s, size_t *i, size_t *j)
{
    const uint32_t a = cs_sbox_aliased(s, (uint32_t)++*i, 0, 0), sum = (uint32_t)*j + a;
    uint32_t *const other = (void *)((uint8_t *)s + (sum & 0x3fc));
    const uint32_t b = *other;
    *j = sum;
    s[*i & 0xff] = b;
    *other = a;
    return cs_sbox_aliased(s, (a + b) >> 2, 0, 0);
}

#define NEXT (CS_USES(uses, CS_SBOX) ? next_by_sbox((void *)rc4->cells, &i, &j) : next_byte(rc4->cells, &i, &j))
#define SCALE_BITS(uses) (CS_USES(uses, CS_SBOX) ? 2u : 0u)

/* Adds four results of NEXT to a word's bytes. */
CS_INLINE uint32_t with_bytes(uint32_t word, uint32_t next[4], unsigned uses)
{
    const unsigned scale = SCALE_BITS(uses);
    if (!CS_USES(uses, CS_ROLX))
        return word ^ next[0] >> scale ^ next[1] << (8 - scale) ^ next[2] << (16 - scale) ^ next[3] << (24 - scale);
    CS_BOTH_READY(word, next[3]);
    word = scale ? cs_rorx32(word, next[0], 2) : word ^ next[0];
    word = scale ? cs_rolx32(word, next[1], 6) : cs_rolx32(word, next[1], 8);
    word = scale ? cs_rolx32(word, next[2], 14) : cs_rolx32(word, next[2], 16);
    return scale ? cs_rolx32(word, next[3], 22) : cs_rolx32(word, next[3], 24);
}

/* `in_words` is a multiple of 4. */
CS_INLINE void add_stream(rc4_context *rc4, uint8_t *output, const uint8_t *input, size_t bytes, size_t in_words,
                          unsigned uses)
{
    const uint8_t *const words_end = input + in_words, *const end = input + bytes;
    size_t i = rc4->i, j = rc4->j;
    CS_ROLLED
    for (; input != words_end; input += 4, output += 4) {
        uint32_t word = cs_get_word(input, 0);
        if (CS_USES(uses, CS_ROLX | CS_SBOX)) {
            uint32_t next[4];
            CS_EACH(byte, 4) next[byte] = NEXT;
            word = with_bytes(word, next, uses);
        } else {
            CS_EACH(byte, 4) word ^= next_byte(rc4->cells, &i, &j) << 8 * byte;
        }
        cs_put_word(output, 0, word);
    }
    CS_ROLLED
    while (input != end)
        *output++ = (uint8_t)(*input++ ^ NEXT >> SCALE_BITS(uses));
    rc4->i = (uint32_t)i;
    rc4->j = (uint32_t)j;
}

#define STATE(context, uses)                                                                                           \
    (CS_USES(uses, CS_SBOX) ? cs_aligned_state(context, offsetof(rc4_context, cells)) : (context))

#define BY_1(name, uses)                                                                                               \
    CS_ROUTINE void name(void *context, uint8_t *output, const uint8_t *input, size_t bytes)                           \
    {                                                                                                                  \
        CS_TRACE((), (single_bytes));                                                                                  \
        CS_COUNT(single_bytes, bytes);                                                                                 \
        add_stream(STATE(context, uses), output, input, bytes, 0, uses);                                               \
    }

#define BY_4(name, uses)                                                                                               \
    CS_ROUTINE void name(void *context, uint8_t *output, const uint8_t *input, size_t bytes)                           \
    {                                                                                                                  \
        CS_TRACE((), (has_words, words, has_bytes, single_bytes));                                                     \
        CS_COUNT(has_words, bytes >= 4);                                                                               \
        CS_COUNT(words, bytes / 4);                                                                                    \
        CS_COUNT(has_bytes, bytes % 4 != 0);                                                                           \
        CS_COUNT(single_bytes, bytes % 4);                                                                             \
        add_stream(STATE(context, uses), output, input, bytes, bytes & ~(size_t)3, uses);                              \
    }

BY_1(NAME(by_1), CS_ORDINARY)
BY_4(NAME(by_4), CS_ORDINARY)

#if CS_ROLX
BY_4(NAME(by_4_rolx), CS_ROLX)
#endif
