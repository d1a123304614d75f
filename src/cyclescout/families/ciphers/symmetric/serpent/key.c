/* Serpent's 33 round keys, of four words each. */
#include "symmetric/common/rounds.h"

typedef uint32_t word;
#include "symmetric/serpent/circuits.h"

CS_ROUTINE void cs_serpent_key(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    uint32_t *const keys = context, padded[9], w[8];
    CS_EACH(i, 8) padded[i] = 0;
    CS_ROLLED
    for (size_t i = 0; i < key_bytes / 4; i++)
        padded[i] = cs_load_le32(key + 4 * i);
    padded[key_bytes / 4] = 1;

    CS_EACH(i, 8) w[i] = padded[i];
    CS_ROLLED_ENDLESS
    for (uint32_t done = 0;; done += 8) {
        CS_EACH(i, 8) {
            const uint32_t mixed = w[i] ^ w[(i + 3) % 8] ^ w[(i + 5) % 8] ^ w[(i + 7) % 8];
            keys[done + i] = w[i] = cs_rotl32(mixed ^ 0x9e3779b9 ^ (done + i), 11);
            if (i == 3 && done == 128)
                goto substitute;
        }
    }
substitute:
    CS_ROLLED_ENDLESS
    for (uint32_t *next = keys;; next += 32) {
        CS_EACH(i, 8) {
            sbox((3 - i) % 8, next + 4 * i, next + 4 * i);
            if (i == 0 && next == keys + 128)
                return;
        }
    }
}
