/* Block ciphers, and the modes that serve them all. */
#ifndef CS_SYMMETRIC_BLOCK_H
#define CS_SYMMETRIC_BLOCK_H

#include "symmetric/common/message.h"

/* Its only size may be `key_bytes`. */
typedef void cs_key_setup(void *context, const uint8_t *key, size_t key_bytes);

/* Encrypts or decrypts `count` independent blocks: any number from 1, however many it takes at once. */
typedef void cs_block_function(const void *context, uint8_t *output, const uint8_t *input, size_t count);

/* One direction of one variant, so that a program links no more than it uses. */
typedef struct {
    cs_key_setup *set_key;
    cs_block_function *process;
    size_t batch_bytes; /* how much a mode gathers in its scratch for one call */
} cs_block_cipher;

/* A message is not empty. It is whole blocks, unless it is a single stream in CTR. */
typedef void cs_mode(const cs_block_cipher *cipher, const void *context, uint8_t *output, const cs_message *message,
                     uint8_t *scratch);

/*
 * For blocks of 64 and of 128 bits. `cbc_encrypt` takes its streams in turn, and `cbc_encrypt_across` one block of
 * many streams at once. CTR counts in the IV's last 32 bits, big-endian, which wrap around.
 */
cs_mode cs_ecb_64, cs_cbc_encrypt_64, cs_cbc_encrypt_across_64, cs_cbc_decrypt_64, cs_ctr_64;
cs_mode cs_ecb_128, cs_cbc_encrypt_128, cs_cbc_encrypt_across_128, cs_cbc_decrypt_128, cs_ctr_128;

typedef struct {
    const cs_block_cipher *cipher;
    cs_mode *mode;
    size_t scratch_bytes;
} cs_block_program;

/* Sets up the key and runs the mode. The workspace is the scratch, then the context. */
void cs_block_message(const cs_block_program *program, const cs_message *message, uint8_t *output, uint8_t *workspace);

#endif
