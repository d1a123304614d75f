/* A made-up library with ChaCha20, and settings that are good, bad and broken. */
#include <stddef.h>
#include <stdint.h>

#define TOY_VERSION "1.2"
#ifndef TOY_BLOCKS
#define TOY_BLOCKS 1
#endif

void toy_block(uint32_t *stream, const uint32_t *state);
void toy_encrypt(uint8_t *output, const uint8_t *input, size_t length, const uint8_t *key, const uint8_t *nonce);
