/* What the layouts with tables share. The including file defines `one_round`, and names its routines with VARIANTS. */
#include "symmetric/aes/aes.h"

CS_INLINE void one_round(bool inverse, bool is_last, uint32_t s[4], const uint32_t *key);

/* Unrolled are the ten rounds that every key has. The loop before them takes those of a longer key. */
CS_INLINE void one_block(bool inverse, bool is_unrolled, const cs_aes_context *aes, uint8_t *output,
                         const uint8_t *input)
{
    const uint32_t *key = aes->round_keys, *const loop_end = key + 4 * (aes->rounds - (is_unrolled ? 10 : 1));
    uint32_t s[4];
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++)
        s[i] = cs_get_word(input, i) ^ key[i];
    CS_ROLLED
    while (key != loop_end)
        one_round(inverse, false, s, key += 4);
    if (is_unrolled) {
        CS_UNROLL_BY(9)
        for (unsigned round = 0; round < 9; round++)
            one_round(inverse, false, s, key += 4);
    }
    one_round(inverse, true, s, key + 4);
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++)
        cs_put_word(output, i, s[i]);
}

#define VARIANT(name, inverse, is_unrolled)                                                                            \
    CS_ROUTINE void name(const void *context, uint8_t *output, const uint8_t *input, size_t count)                     \
    {                                                                                                                  \
        CS_TRACE((), (blocks, long_key_blocks, extra_rounds, long_keys));                                              \
        const cs_aes_context *aes = context;                                                                           \
        CS_COUNT(blocks, count);                                                                                       \
        CS_COUNT(long_key_blocks, count * (aes->rounds > 10));                                                         \
        CS_COUNT(extra_rounds, count * (aes->rounds - 10));                                                            \
        CS_COUNT(long_keys, aes->rounds > 10);                                                                         \
        CS_ROLLED                                                                                                      \
        for (const uint8_t *end = input + 16 * count; input != end; input += 16, output += 16)                         \
            one_block(inverse, is_unrolled, aes, output, input);                                                       \
    }

#define VARIANTS(layout)                                                                                               \
    VARIANT(cs_aes_encrypt_##layout##_rolled, false, false)                                                            \
    VARIANT(cs_aes_encrypt_##layout##_unrolled, false, true)                                                           \
    VARIANT(cs_aes_decrypt_##layout##_rolled, true, false)                                                             \
    VARIANT(cs_aes_decrypt_##layout##_unrolled, true, true)
