#include "symmetric/twofish/twofish.h"

/* Eight bytes of key, modulo the Reed-Solomon code's generator. */
CS_INLINE uint32_t remainder_of(const uint8_t *key)
{
    uint32_t rest = 0;
    CS_ROLLED
    for (size_t word = 2; word--;) {
        rest ^= cs_load_le32(key + 4 * word);
        CS_REPEAT(false, step, 4, {
            const uint32_t top = rest >> 24, doubled = top << 1 ^ (-(top >> 7) & 0x14d);
            const uint32_t outer = doubled ^ top >> 1 ^ (-(top & 1) & 0xa6);
            rest = rest << 8 ^ outer << 24 ^ doubled << 16 ^ outer << 8 ^ top;
        });
    }
    return rest;
}

CS_ROUTINE void cs_twofish_key_zero(void *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((key_bytes), ());
    cs_twofish_context *const twofish = context;
    const uint32_t layers = twofish->layers = (uint32_t)key_bytes / 8;
    uint8_t even_and_odd[2][4][4];
    CS_ROLLED
    for (size_t i = 0; i < layers; i++) {
        CS_EACH(half, 2) cs_store_le32(even_and_odd[half][i], cs_load_le32(key + 8 * i + 4 * half));
        cs_store_le32(twofish->layer_keys[layers - 1 - i], remainder_of(key + 8 * i));
    }
    uint32_t *const keys = twofish->round_keys;
    CS_ROLLED
    for (uint32_t i = 0; i < 40; i++) {
        uint32_t y[4] = {i, i, i, i};
        cs_twofish_layers((const uint8_t(*)[4])even_and_odd[i % 2], layers, 0, y);
        keys[i] = cs_twofish_mix(cs_twofish_columns, y);
    }
    CS_ROLLED
    for (uint32_t *pair = keys; pair != keys + 40; pair += 2) {
        const uint32_t odd = cs_rotl32(pair[1], 8);
        pair[1] = cs_rotl32((pair[0] += odd) + odd, 9);
    }
}

CS_INLINE void fill_tables(cs_twofish_context *twofish, cs_twofish_keying keying)
{
    const cs_twofish_context *const keyed = twofish;
    const uint32_t layers = keyed->layers;
    CS_ROLLED
    for (uint32_t x = 0; x < 256; x++) {
        uint32_t y[4] = {x, x, x, x};
        cs_twofish_layers(keyed->layer_keys, layers, keying == CS_TWOFISH_MINIMAL, y);
        CS_EACH(box, 4) {
            if (keying == CS_TWOFISH_FULL)
                twofish->tables[256 * box + x] = cs_twofish_columns[box][y[box]];
            else
                ((uint8_t *)twofish->tables)[256 * box + x] = (uint8_t)y[box];
        }
    }
}

#define KEY_SETUP(name, keying)                                                                                        \
    CS_ROUTINE void name(void *context, const uint8_t *key, size_t key_bytes)                                          \
    {                                                                                                                  \
        CS_TRACE((key_bytes), ());                                                                                     \
        cs_twofish_key_zero(context, key, key_bytes);                                                                  \
        fill_tables(context, keying);                                                                                  \
    }

KEY_SETUP(cs_twofish_key_minimal, CS_TWOFISH_MINIMAL)
KEY_SETUP(cs_twofish_key_partial, CS_TWOFISH_PARTIAL)
KEY_SETUP(cs_twofish_key_full, CS_TWOFISH_FULL)
