#include "symmetric/chacha20/chacha20.h"
#include "symmetric/poly1305/poly1305.h"

CS_ROUTINE void cs_chacha20_poly1305_set_key(const cs_aead *aead, uint8_t *context, const uint8_t *key,
                                             size_t key_bytes)
{
    CS_TRACE((), ());
    const cs_stream_cipher *cipher = aead->cipher;
    /* Any bytes serve as the nonce, since each message brings its own. */
    cipher->set_key(context + aead->cipher_offset, key, key_bytes, key);
}

CS_ROUTINE void cs_chacha20_poly1305_crypt(const cs_aead *aead, uint8_t *context, uint8_t *output,
                                           const cs_message *message)
{
    CS_TRACE((), ());
    const cs_stream_cipher *cipher = aead->cipher;
    void *chacha = context + aead->cipher_offset;
    cs_chacha20_seek(chacha, message->iv, 1);
    cipher->process(chacha, output, message->input, message->input_bytes);
}

/* The scratch holds the key of Poly1305, whose first half then makes way for the lengths. */
CS_ROUTINE void cs_chacha20_poly1305_tag(const cs_aead *aead, uint8_t *context, uint8_t *output,
                                         const cs_message *message)
{
    CS_TRACE((), ());
    const cs_stream_cipher *cipher = aead->cipher;
    void *chacha = context + aead->cipher_offset, *poly = context + aead->authenticator_offset;
    CS_EACH(i, 8) cs_put_word(context, i, 0);
    cs_chacha20_seek(chacha, message->iv, 0);
    cipher->process(chacha, context, context, 32);
    aead->set_authenticator_key(poly, context);

    cs_absorb_padded(aead->absorb, poly, message->associated, message->associated_bytes);
    cs_absorb_padded(aead->absorb, poly, message->input, message->input_bytes);
    const uint64_t lengths[2] = {message->associated_bytes, message->input_bytes};
    CS_EACH(i, 4) cs_put_word(context, i, (uint32_t)(lengths[i / 2] >> 32 * (i % 2)));
    aead->absorb(poly, context, 1);
    cs_poly1305_finish(poly, output, context + 16);
}
