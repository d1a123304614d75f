/* The parts of key set-up that no layout changes. They count toward their caller. */
#include "symmetric/fox128/fox128.h"

void fox128_stretch(uint32_t stretched[8], const uint8_t *key, size_t key_bytes)
{
    uint8_t bytes[64];
    CS_REPEAT(false, i, 8, cs_store_be32(bytes + key_bytes + 4 * i, cs_fox128_pad[i]));
    CS_ROLLED
    for (size_t i = 0; i < key_bytes; i++)
        bytes[i] = key[i];
    /* A key of full length is not mixed. */
    const uint32_t mixing = -(uint32_t)(key_bytes < 32);
    uint32_t before = 0x6a, last = 0x76;
    CS_REPEAT(false, i, 32, {
        const uint32_t sum = before + last;
        before = last;
        last = bytes[i] ^= (uint8_t)(sum & mixing);
    });
    CS_REPEAT(false, i, 8, stretched[i] = cs_load_be32(bytes + 4 * i));
}

uint32_t fox128_mask(uint32_t masked[8], const uint32_t stretched[8], uint32_t shift_register)
{
    uint32_t states[11];
    CS_EACH(i, 11) {
        states[i] = shift_register;
        shift_register = shift_register << 1 ^ (-(shift_register >> 23) & 0x100001b);
    }
    CS_EACH(i, 8) {
        const unsigned first = 4 * i / 3, used_bits = 8 * (i % 3);
        masked[i] = stretched[i] ^ states[first] << (8 + used_bits) ^ states[first + 1] >> (16 - used_bits);
    }
    return shift_register;
}
