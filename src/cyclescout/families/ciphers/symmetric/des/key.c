/* Key set-up. No bit of the key chooses a branch or an address. */
#include "symmetric/des/round_key.h"

CS_INLINE uint32_t passes_for(size_t key_bytes)
{
    return key_bytes == 8 ? 1 : 3;
}

/* The third key of a 16-byte one is its first. */
CS_INLINE const uint8_t *key_of_pass(const uint8_t *key, size_t key_bytes, size_t pass, bool inverse)
{
    const size_t start = 8 * (inverse ? passes_for(key_bytes) - 1 - pass : pass);
    return start < key_bytes ? key + start : key;
}

/* What to XOR a round's number with: a pass that decrypts takes its keys backwards. */
CS_INLINE size_t order_of_pass(size_t pass, bool inverse)
{
    return 15 * (pass % 2 ^ inverse);
}

CS_INLINE uint32_t chosen_bit(const uint8_t *key, size_t bit)
{
    return (uint32_t)key[cs_des_key_bits[bit] / 8] >> cs_des_key_bits[bit] % 8 & 1;
}

CS_INLINE void with_tables(cs_des_context *des, const uint8_t *key, size_t key_bytes, bool inverse)
{
    des->passes = passes_for(key_bytes);
    CS_ROLLED
    for (size_t pass = 0; pass < des->passes; pass++) {
        const uint8_t *const own = key_of_pass(key, key_bytes, pass, inverse);
        uint32_t c = 0, d = 0;
        CS_REPEAT(false, bit, 28, (c |= chosen_bit(own, bit) << bit, d |= chosen_bit(own, 28 + bit) << bit));
        CS_REPEAT(false, round, 16, {
            const unsigned turn = cs_des_turns[round ^ order_of_pass(pass, inverse)];
            uint32_t *const round_key = des->round_keys + 32 * pass + 2 * round;
            choose_round_key(round_key, c >> turn | c << (28 - turn), d >> turn | d << (28 - turn));
        });
    }
}

CS_INLINE void sliced(cs_des_sliced_context *des, const uint8_t *key, size_t key_bytes, bool inverse)
{
    des->passes = passes_for(key_bytes);
    CS_ROLLED
    for (size_t pass = 0; pass < des->passes; pass++) {
        const uint8_t *const own = key_of_pass(key, key_bytes, pass, inverse);
        int32_t *const masks = des->masks + CS_DES_MASKS * pass;
        CS_REPEAT(false, bit, 28, {
            masks[bit] = masks[28 + bit] = -(int32_t)chosen_bit(own, bit);
            masks[56 + bit] = masks[84 + bit] = -(int32_t)chosen_bit(own, 28 + bit);
        });
        CS_REPEAT(false, round, 16, {
            const unsigned turn = cs_des_turns[round ^ order_of_pass(pass, inverse)];
            des->starts[16 * pass + round] = (uint8_t)(CS_DES_MASKS * pass + turn);
        });
    }
}

#define KEY_SETUP(name, layout, inverse)                                                                               \
    CS_ROUTINE void name(void *context, const uint8_t *key, size_t key_bytes)                                          \
    {                                                                                                                  \
        CS_TRACE((key_bytes), ());                                                                                     \
        layout(context, key, key_bytes, inverse);                                                                      \
    }

KEY_SETUP(cs_des_encrypt_key, with_tables, false)
KEY_SETUP(cs_des_decrypt_key, with_tables, true)
KEY_SETUP(cs_des_sliced_encrypt_key, sliced, false)
KEY_SETUP(cs_des_sliced_decrypt_key, sliced, true)
