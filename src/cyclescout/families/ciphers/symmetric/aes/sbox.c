/* Only the S-box is a table. The columns are mixed by arithmetic, four bytes at once. */
#include "symmetric/aes/columns.h"

CS_INLINE uint32_t column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    uint32_t x = substituted(inverse, a, b, c, d);
    return inverse ? cs_aes_unmix(x) : cs_aes_mix(x);
}

CS_INLINE uint32_t last_column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return substituted(inverse, a, b, c, d);
}

VARIANTS(sbox)
