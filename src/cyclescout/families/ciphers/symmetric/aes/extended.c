/* The layouts with tables, with ROLX and SBOX. A `form` is the instructions' flags and one of these. */
#include "symmetric/aes/rounds.h"
#include "symmetric/common/extended.h"

enum { ONE_TABLE = 0x100, FOUR_TABLES = 0x200, EIGHT_TABLES = 0x400 };

CS_INLINE const uint32_t *table_of(unsigned form, bool inverse, unsigned row)
{
    if (form & ONE_TABLE)
        return inverse ? cs_aes_decrypt_column : cs_aes_encrypt_column;
    return inverse ? cs_aes_decrypt_columns[row] : cs_aes_encrypt_columns[row];
}

/* Each row's table has its S-box cache. One table is in all four, so that four look-ups can start at once. */
#define ENTRY(row, x, byte) CS_ENTRY(form, table_of(form, inverse, row), x, row, byte)

CS_INLINE uint32_t with_turned_rows(unsigned form, uint32_t sum, uint32_t row_1, uint32_t row_2, uint32_t row_3)
{
    sum = CS_XOR_TURNED(form, sum, row_1, 8);
    sum = CS_XOR_TURNED(form, sum, row_2, 16);
    return CS_XOR_TURNED(form, sum, row_3, 24);
}

CS_INLINE uint32_t column(unsigned form, bool inverse, uint32_t key, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    a = ENTRY(0, a, 0), b = ENTRY(1, b, 1), c = ENTRY(2, c, 2), d = ENTRY(3, d, 3);
    return form & ONE_TABLE ? with_turned_rows(form, key ^ a, b, c, d) : key ^ a ^ b ^ c ^ d;
}

/* The caches keep the tables of the other rounds, so this one reads either those or the data cache. */
CS_INLINE uint32_t last_column(unsigned form, bool inverse, uint32_t key, uint32_t a, uint32_t b, uint32_t c,
                               uint32_t d)
{
    if (CS_USES(form, CS_SBOX) && form & EIGHT_TABLES) {
        const uint32_t(*const last)[256] = inverse ? cs_aes_decrypt_last : cs_aes_encrypt_last;
        return key ^ cs_sbox_aliased(last[0], a, 0, 0) ^ cs_sbox_aliased(last[1], b, 0, 1) ^
               cs_sbox_aliased(last[2], c, 0, 2) ^ cs_sbox_aliased(last[3], d, 0, 3);
    }
    /* Encryption mixes with two factors of 1, so the two bytes after an entry's own row are the plain S-box. */
    if (!inverse && CS_USES(form, CS_SBOX)) {
        if (form & FOUR_TABLES)
            return key ^ (ENTRY(3, a, 0) & 0xff) ^ (ENTRY(0, b, 1) & 0xff00) ^ (ENTRY(1, c, 2) & 0xff0000) ^
                   (ENTRY(2, d, 3) & 0xff000000);
        a = ENTRY(0, a, 0) & 0xff00, d = ENTRY(3, d, 3) & 0xff0000;
        key ^= (ENTRY(1, b, 1) & 0xff00) ^ (ENTRY(2, c, 2) & 0xff0000);
        return CS_USES(form, CS_ROLX) ? cs_rolx32(cs_rorx32(key, a, 8), d, 8) : key ^ a >> 8 ^ d << 8;
    }
    if (!CS_USES(form, CS_ROLX))
        return key ^ substituted(inverse, a, b, c, d);
    const uint8_t *sbox = inverse ? cs_aes_decrypt_sbox : cs_aes_encrypt_sbox;
    key ^= sbox[cs_byte(a, 0)];
    return with_turned_rows(form, key, sbox[cs_byte(b, 1)], sbox[cs_byte(c, 2)], sbox[cs_byte(d, 3)]);
}

CS_INLINE void one_round(unsigned form, bool inverse, bool is_last, uint32_t s[4], const uint32_t *key)
{
    const unsigned shift = inverse ? 3 : 1;
    uint32_t t[4];
    CS_EACH(i, 4) {
        const uint32_t a = s[i], b = s[(i + shift) % 4], c = s[(i + 2) % 4], d = s[(i + 3 * shift) % 4];
        t[i] = is_last ? last_column(form, inverse, key[i], a, b, c, d) : column(form, inverse, key[i], a, b, c, d);
    }
    CS_EACH(i, 4) s[i] = t[i];
}

#if CS_ROLX
VARIANTS_IN(ONE_TABLE | CS_ROLX, one_table, _rolx)
#endif

#if CS_SBOX
VARIANTS_IN(ONE_TABLE | CS_SBOX, one_table, _sbox)
VARIANTS_IN(FOUR_TABLES | CS_SBOX, four_tables, _sbox)
VARIANTS_IN(EIGHT_TABLES | CS_SBOX, eight_tables, _sbox)
#endif

#if CS_ROLX && CS_SBOX
VARIANTS_IN(ONE_TABLE | CS_ROLX | CS_SBOX, one_table, _rolx_sbox)
#endif
