#include "symmetric/gcm/gcm.h"

CS_ROUTINE void cs_gcm_set_key(const cs_aead *aead, uint8_t *context, const uint8_t *key, size_t key_bytes)
{
    CS_TRACE((), ());
    const cs_block_cipher *cipher = aead->cipher;
    cipher->set_key(context + aead->cipher_offset, key, key_bytes);
    CS_EACH(i, 4) cs_put_word(context, i, 0);
    cipher->process(context + aead->cipher_offset, context, context, 1);
    aead->set_authenticator_key(context + aead->authenticator_offset, context);
}

CS_INLINE void counter_block(uint8_t *block, const uint8_t *nonce, uint32_t counter)
{
    CS_EACH(i, 3) cs_put_word(block, i, cs_load_le32(nonce + 4 * i));
    cs_store_be32(block + CS_NONCE_BYTES, counter);
}

CS_ROUTINE void cs_gcm_crypt(const cs_aead *aead, uint8_t *context, uint8_t *output, const cs_message *message)
{
    CS_TRACE((), ());
    _Alignas(4) uint8_t iv[16];
    counter_block(iv, message->iv, 2);
    const cs_message counted = {NULL, 0, iv, NULL, 0, message->input, message->input_bytes, 1};
    cs_ctr_128(aead->cipher, context + aead->cipher_offset, output, &counted, context);
}

CS_ROUTINE void cs_gcm_tag(const cs_aead *aead, uint8_t *context, uint8_t *output, const cs_message *message)
{
    CS_TRACE((), ());
    const cs_block_cipher *cipher = aead->cipher;
    cs_ghash *ghash = (void *)(context + aead->authenticator_offset);
    CS_EACH(i, 4) ghash->sum[i] = 0;
    cs_absorb_padded(aead->absorb, ghash, message->associated, message->associated_bytes);
    cs_absorb_padded(aead->absorb, ghash, message->input, message->input_bytes);
    cs_store_be64(context, (uint64_t)message->associated_bytes << 3);
    cs_store_be64(context + 8, (uint64_t)message->input_bytes << 3);
    aead->absorb(ghash, context, 1);

    counter_block(context, message->iv, 1);
    cipher->process(context + aead->cipher_offset, context, context, 1);
    CS_EACH(i, 4) cs_store_be32(output + 4 * i, ghash->sum[i] ^ cs_load_be32(context + 4 * i));
}

CS_ROUTINE void cs_ghash_plain_key(void *context, const uint8_t *key)
{
    CS_TRACE((), ());
    cs_ghash *ghash = context;
    CS_EACH(i, 4) ghash->multiples[0][i] = cs_load_be32(key + 4 * i);
}
