#include "symmetric/rc6/rounds.h"

CS_ROUTINE void cs_rc6_key(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    uint32_t *const keys = context, mixed[8], a = 0, b = 0;
    const size_t words = key_bytes / 4;
    CS_ROLLED
    for (size_t i = 0; i < words; i++)
        mixed[i] = cs_load_le32(key + 4 * i);
    CS_REPEAT(false, i, KEYS, keys[i] = 0xb7e15163 + i * 0x9e3779b9);
    CS_ROLLED
    for (size_t pass = 0, j = 0; pass < 3; pass++) {
        CS_ROLLED
        for (size_t i = 0; i < KEYS; i++) {
            a = keys[i] = cs_rotl32(keys[i] + a + b, 3);
            b = mixed[j] = cs_rotl32(mixed[j] + a + b, a + b);
            j = j + 1 == words ? 0 : j + 1;
        }
    }
}

VARIANTS(, CS_ORDINARY)
