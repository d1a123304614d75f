#include <stdlib.h>
#include <string.h>

#include "toy.h"

#define BUFFER_BYTES (64 * TOY_BLOCKS)

void toy_encrypt(uint8_t *output, const uint8_t *input, size_t length, const uint8_t *key, const uint8_t *nonce)
{
    uint32_t state[16] = {0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
    memcpy(state + 4, key, 32);
    memcpy(state + 13, nonce, 12);
    for (size_t at = 0; at < length; at += BUFFER_BYTES) {
#ifdef TOY_ON_STACK
        uint32_t stream[BUFFER_BYTES / 4];
#else
        uint32_t *stream = calloc(1, BUFFER_BYTES);
#endif
        for (int block = 0; block < TOY_BLOCKS; block++, state[12]++)
            toy_block(stream + 16 * block, state);
        for (size_t i = 0; i < BUFFER_BYTES && at + i < length; i++)
            output[at + i] = input[at + i] ^ ((uint8_t *)stream)[i];
#ifndef TOY_NO_WIPE
        for (size_t i = 0; i < BUFFER_BYTES; i++)
            ((volatile uint8_t *)stream)[i] = 0;
#endif
#ifndef TOY_ON_STACK
        free(stream);
#endif
    }
}
