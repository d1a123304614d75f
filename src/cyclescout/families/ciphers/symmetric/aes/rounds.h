/* What the layouts with tables share. The including file defines `one_round`, and names its routines with VARIANTS. */
#include "symmetric/aes/aes.h"

/* `form` is for a file that holds several layouts. */
CS_INLINE void one_round(unsigned form, bool inverse, bool is_last, uint32_t s[4], const uint32_t *key);

/* The S-box on row 0 of a, row 1 of b, row 2 of c and row 3 of d. */
CS_INLINE uint32_t substituted(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint8_t *sbox = inverse ? cs_aes_decrypt_sbox : cs_aes_encrypt_sbox;
    return sbox[cs_byte(a, 0)] ^ (uint32_t)sbox[cs_byte(b, 1)] << 8 ^ (uint32_t)sbox[cs_byte(c, 2)] << 16 ^
           (uint32_t)sbox[cs_byte(d, 3)] << 24;
}

/* Unrolled are the ten rounds that every key has. The loop before them takes those of a longer key. */
CS_INLINE void one_block(unsigned form, bool inverse, bool is_unrolled, const cs_aes_context *aes, uint8_t *output,
                         const uint8_t *input)
{
    const uint32_t *key = aes->round_keys, *const loop_end = key + 4 * (aes->rounds - (is_unrolled ? 10 : 1));
    uint32_t s[4];
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++)
        s[i] = cs_get_word(input, i) ^ key[i];
    CS_ROLLED
    while (key != loop_end)
        one_round(form, inverse, false, s, key += 4);
    if (is_unrolled) {
        CS_UNROLL_BY(9)
        for (unsigned round = 0; round < 9; round++)
            one_round(form, inverse, false, s, key += 4);
    }
    one_round(form, inverse, true, s, key + 4);
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++)
        cs_put_word(output, i, s[i]);
}

#define VARIANT(name, form, inverse, is_unrolled)                                                                      \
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
            one_block(form, inverse, is_unrolled, aes, output, input);                                                 \
    }

#define VARIANTS_IN(form, layout, suffix)                                                                              \
    VARIANT(cs_aes_encrypt_##layout##_rolled##suffix, form, false, false)                                              \
    VARIANT(cs_aes_encrypt_##layout##_unrolled##suffix, form, false, true)                                             \
    VARIANT(cs_aes_decrypt_##layout##_rolled##suffix, form, true, false)                                               \
    VARIANT(cs_aes_decrypt_##layout##_unrolled##suffix, form, true, true)
#define VARIANTS(layout) VARIANTS_IN(0, layout, )
