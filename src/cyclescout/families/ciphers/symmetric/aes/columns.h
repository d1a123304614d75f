/*
 * A round, column by column. The including file defines `column` and `last_column`, which make one from row 0 of a,
 * row 1 of b, row 2 of c and row 3 of d.
 */
#include "symmetric/aes/rounds.h"

CS_INLINE uint32_t column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d);
CS_INLINE uint32_t last_column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d);

CS_INLINE uint32_t by_rows(const uint32_t tables[4][256], uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return tables[0][cs_byte(a, 0)] ^ tables[1][cs_byte(b, 1)] ^ tables[2][cs_byte(c, 2)] ^ tables[3][cs_byte(d, 3)];
}

CS_INLINE void one_round(unsigned form, bool inverse, bool is_last, uint32_t s[4], const uint32_t *key)
{
    (void)form;
    const unsigned shift = inverse ? 3 : 1;
    uint32_t t[4];
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++) {
        const uint32_t a = s[i], b = s[(i + shift) % 4], c = s[(i + 2) % 4], d = s[(i + 3 * shift) % 4];
        t[i] = key[i] ^ (is_last ? last_column(inverse, a, b, c, d) : column(inverse, a, b, c, d));
    }
    CS_UNROLL_BY(4)
    for (unsigned i = 0; i < 4; i++)
        s[i] = t[i];
}
