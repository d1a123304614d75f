/* Authenticated encryption of one stream, with a nonce of 12 bytes in the message's IV and a tag of 16. */
#ifndef CS_SYMMETRIC_AEAD_H
#define CS_SYMMETRIC_AEAD_H

#include "symmetric/common/message.h"

enum { CS_NONCE_BYTES = 12, CS_TAG_BYTES = 16 };

/* A polynomial authenticator. It absorbs `count` blocks of 16 bytes, at least one, which are aligned to 4. */
typedef void cs_authenticator_setup(void *context, const uint8_t *key);
typedef void cs_absorber(void *context, const uint8_t *input, size_t count);

typedef struct cs_aead cs_aead;
typedef void cs_aead_setup(const cs_aead *aead, uint8_t *context, const uint8_t *key, size_t key_bytes);
typedef void cs_aead_step(const cs_aead *aead, uint8_t *context, uint8_t *output, const cs_message *message);

/* The context is the cipher's scratch, the authenticator's context, and the cipher's. */
struct cs_aead {
    cs_aead_setup *set_key;
    cs_aead_step *crypt; /* adds the key stream */
    cs_aead_step *tag;   /* of a message whose input is ciphertext */
    const void *cipher;
    cs_authenticator_setup *set_authenticator_key;
    cs_absorber *absorb;
    size_t authenticator_offset, cipher_offset;
};

/* Absorbs bytes at any address, and zeros up to a whole block. */
void cs_absorb_padded(cs_absorber *absorb, void *context, const uint8_t *input, size_t bytes);

/* The input is not empty. The tag follows the ciphertext. */
void cs_aead_seal(const cs_aead *aead, uint8_t *context, uint8_t *output, const cs_message *message);

/* The input is ciphertext and tag. If the tag is wrong, nothing is written and the result is false. */
bool cs_aead_open(const cs_aead *aead, uint8_t *context, uint8_t *output, const cs_message *message);

/* These set up the key first. The workspace is the context. */
void cs_aead_seal_message(const cs_aead *aead, const cs_message *message, uint8_t *output, uint8_t *workspace);
bool cs_aead_open_message(const cs_aead *aead, const cs_message *message, uint8_t *output, uint8_t *workspace);

#endif
