/*
 * One table, for Thumb-2. A Cortex-M3 or M4 overlaps a load only with the load just before it, and compilers scatter
 * them; here the four look-ups of a column stand together. Other cores, and the tracer, get the same steps in C.
 */
#include "symmetric/aes/rounds.h"

/* Adds what rows 0 to 3 of the column x give to the columns a, b, c and d. */
#if defined(__GNUC__) && defined(__thumb2__)
#define SCATTER(table, load, scale)                                                                                    \
    __asm__("uxtb %[i], %[x]\n"                                                                                        \
            "ubfx %[j], %[x], #8, #8\n"                                                                                \
            "ubfx %[k], %[x], #16, #8\n"                                                                               \
            "lsr %[x], %[x], #24\n"                                                                                    \
            load " %[i], [%[t], %[i]" scale "]\n"                                                                      \
            load " %[j], [%[t], %[j]" scale "]\n"                                                                      \
            load " %[k], [%[t], %[k]" scale "]\n"                                                                      \
            load " %[x], [%[t], %[x]" scale "]\n"                                                                      \
            "eor %[a], %[a], %[i]\n"                                                                                   \
            "eor %[b], %[b], %[j], ror #24\n"                                                                          \
            "eor %[c], %[c], %[k], ror #16\n"                                                                          \
            "eor %[d], %[d], %[x], ror #8\n"                                                                           \
            : [a] "+r"(*a), [b] "+r"(*b), [c] "+r"(*c), [d] "+r"(*d), [x] "+&r"(x), [i] "=&r"(i), [j] "=&r"(j),        \
              [k] "=&r"(k)                                                                                             \
            : [t] "r"(table))
#else
#define SCATTER(table, load, scale)                                                                                    \
    (i = table[cs_byte(x, 0)], j = table[cs_byte(x, 1)], k = table[cs_byte(x, 2)], x = table[cs_byte(x, 3)], *a ^= i,  \
     *b ^= cs_rotl32(j, 8), *c ^= cs_rotl32(k, 16), *d ^= cs_rotl32(x, 24))
#endif

CS_INLINE void scatter(bool inverse, bool is_last, uint32_t x, uint32_t *a, uint32_t *b, uint32_t *c, uint32_t *d)
{
    const uint8_t *sbox = inverse ? cs_aes_decrypt_sbox : cs_aes_encrypt_sbox;
    const uint32_t *column = inverse ? cs_aes_decrypt_column : cs_aes_encrypt_column;
    uint32_t i, j, k;
    if (is_last)
        SCATTER(sbox, "ldrb", "");
    else
        SCATTER(column, "ldr", ", lsl #2");
}

CS_INLINE void one_round(unsigned form, bool inverse, bool is_last, uint32_t s[4], const uint32_t *key)
{
    (void)form;
    const unsigned shift = inverse ? 1 : 3;
    uint32_t t[4] = {key[0], key[1], key[2], key[3]};
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++)
        scatter(inverse, is_last, s[i], &t[i], &t[(i + shift) % 4], &t[(i + 2) % 4], &t[(i + 3 * shift) % 4]);
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++)
        s[i] = t[i];
}

VARIANTS(thumb2)
