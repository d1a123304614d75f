/* A table of 1 KB for each row. */
#include "symmetric/aes/columns.h"

CS_INLINE uint32_t column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return by_rows(inverse ? cs_aes_decrypt_columns : cs_aes_encrypt_columns, a, b, c, d);
}

CS_INLINE uint32_t last_column(bool inverse, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    return substituted(inverse, a, b, c, d);
}

VARIANTS(four_tables)
