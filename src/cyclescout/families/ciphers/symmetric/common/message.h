/*
 * What all ciphers and hashes share.
 *
 * A cipher's input and output are aligned to 4 bytes, and are either the same memory or apart. Contexts, scratch and
 * workspaces are aligned to 8. Keys, IVs, associated data, and a hash's input and digest may stand anywhere.
 *
 * A context holds no pointer, so that it has one size on all machines. It and the workspace keep key material after a
 * call; wiping them is left to their owner.
 *
 * Lengths of data are events and never sizes, so that one calibration prices messages of any length.
 */
#ifndef CS_SYMMETRIC_MESSAGE_H
#define CS_SYMMETRIC_MESSAGE_H

#include "symmetric/common/words.h"

/*
 * `streams` messages of `input_bytes` each, one after the other, under one key. Their IVs follow each other too, as do
 * their outputs. What a primitive has no use for is null or zero.
 */
typedef struct {
    const uint8_t *key;
    size_t key_bytes;
    const uint8_t *iv;
    const uint8_t *associated;
    size_t associated_bytes;
    const uint8_t *input;
    size_t input_bytes;
    size_t streams;
} cs_message;

/* Whole words where both addresses are aligned, and bytes otherwise. */
void cs_copy(void *output, const void *input, size_t bytes);

/* `bytes` is a positive multiple of 16. */
void cs_fill(void *output, uint32_t word, size_t bytes);

/* All three are aligned to 4 bytes. The output may be either input. */
void cs_xor(uint8_t *output, const uint8_t *a, const uint8_t *b, size_t bytes);

#endif
