/* Stream ciphers. */
#ifndef CS_SYMMETRIC_STREAM_H
#define CS_SYMMETRIC_STREAM_H

#include "symmetric/common/message.h"

/* Its only size may be `key_bytes`. */
typedef void cs_stream_setup(void *context, const uint8_t *key, size_t key_bytes, const uint8_t *iv);

/* Adds the key stream to at least one byte. The next call goes on where this one ends, if that is a multiple of 64. */
typedef void cs_stream_function(void *context, uint8_t *output, const uint8_t *input, size_t bytes);

typedef struct {
    cs_stream_setup *set_key;
    cs_stream_function *process;
} cs_stream_cipher;

/* Of one stream. The workspace is the context. */
void cs_stream_message(const cs_stream_cipher *cipher, const cs_message *message, uint8_t *output, uint8_t *workspace);

#endif
