/* One table of 1 KB serves all four rows, by rotation. */
#include "symmetric/aes/columns.h"

CS_INLINE uint32_t column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    const uint32_t *table = inverse ? cs_aes_decrypt_column : cs_aes_encrypt_column;
    return table[cs_byte(a, 0)] ^ cs_rotl32(table[cs_byte(b, 1)], 8) ^ cs_rotl32(table[cs_byte(c, 2)], 16) ^
           cs_rotl32(table[cs_byte(d, 3)], 24);
}

CS_INLINE uint32_t last_column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return substituted(inverse, a, b, c, d);
}

VARIANTS(one_table)
